"""The web app: pages, the API, links and the classroom."""
