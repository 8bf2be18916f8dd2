FROM python:3.11-slim-bookworm

# Fonts for non-Latin labels in PNG and PDF charts.
RUN apt-get update \
    && apt-get install -y --no-install-recommends fonts-noto-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*
RUN useradd --create-home --uid 10001 percentile && install -d -o percentile /data

WORKDIR /app
COPY requirements.txt ./
RUN python -m pip install --no-cache-dir -r requirements.txt
COPY app.py ./
COPY percentile_core percentile_core
COPY percentile_app percentile_app
COPY templates templates
COPY static static

USER 10001
# Build matplotlib's font list now, so that the first page need not.
RUN python -c "import matplotlib.font_manager"

ENV HOST=0.0.0.0 PORT=8000 WORKERS=2 DATABASE_URL=sqlite:////data/links.sqlite3
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import http.client, os, sys; c = http.client.HTTPConnection('127.0.0.1', os.environ['PORT']); c.request('GET', os.environ.get('PATH_PREFIX', '').rstrip('/') + '/healthz'); sys.exit(c.getresponse().status != 200)"]
CMD ["python", "app.py"]
