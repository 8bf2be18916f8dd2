# Two replicas behind nginx, sharing only PostgreSQL. Start with: POSTGRES_PASSWORD=... docker compose up
services:
  calculator:
    build: .
    environment:
      DATABASE_URL: postgresql://percentile@database/percentile
      PGPASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
      PROXIES: ${PROXIES:-1}
    deploy:
      replicas: 2
    stop_grace_period: 25s
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: percentile
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Choose a password for the database}
    volumes:
      - links:/var/lib/postgresql/data
    restart: unless-stopped

  balancer:
    image: nginx:stable
    depends_on:
      - calculator
    ports:
      - ${PUBLISH:-127.0.0.1:8000}:8080
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro
    restart: unless-stopped

volumes:
  links:
