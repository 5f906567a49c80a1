-- PostgreSQL's image runs this once, on an empty data volume.
\getenv password SERVICE_PASSWORD
CREATE ROLE croupier_service LOGIN PASSWORD :'password';
