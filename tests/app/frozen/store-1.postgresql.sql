CREATE TABLE public.percentile_links (
    id character varying(32) NOT NULL,
    secret_hash character varying(64) NOT NULL,
    format_version integer NOT NULL,
    created bigint NOT NULL,
    content bytea NOT NULL
);
CREATE TABLE public.percentile_saves (
    client character varying(64) NOT NULL,
    created bigint NOT NULL
);
CREATE TABLE public.percentile_store (
    id integer NOT NULL,
    schema_version integer NOT NULL,
    bytes_used bigint NOT NULL,
    salt character varying(32) NOT NULL
);
INSERT INTO public.percentile_links VALUES ('2b1d53489722469d1e1f47301886a528', 'a6072238c6a7f73421d4627adaa5c9c243cc57605d02ac26f4ce62b698775c89', 1, 1799065391, '\x7b226d6574686f64223a226578636c7573697665222c2270223a223930222c226b223a22312e35222c2266656e636573223a2274756b6579222c2264617461223a2234382c36322c36362c37302c37312c37342c37362c37392c38312c38342c38382c3933227d');
INSERT INTO public.percentile_saves VALUES ('3bdcdda24de40d5655b2d5e5dd1e392b4fb7afa403b8f4a0fea4cb29c6399756', 1799065391);
INSERT INTO public.percentile_store VALUES (1, 1, 303, 'e477d05ffd2d01d75d4d95a040061bdf');
ALTER TABLE ONLY public.percentile_links
    ADD CONSTRAINT percentile_links_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.percentile_store
    ADD CONSTRAINT percentile_store_pkey PRIMARY KEY (id);
CREATE INDEX ix_percentile_saves_client ON public.percentile_saves USING btree (client);
CREATE INDEX ix_percentile_saves_created ON public.percentile_saves USING btree (created);
