FROM python:3.11-slim

# The font for Chinese, Japanese and Korean names in PDFs.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends fontconfig fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY requirements/run.txt requirements/
RUN pip install --no-cache-dir --no-deps --require-hashes --requirement requirements/run.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --system --uid 10001 croupier \
    && install --directory --owner croupier --mode 700 /var/lib/croupier

USER 10001
WORKDIR /var/lib/croupier
ENV CROUPIER_HOME=/var/lib/croupier
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/readyz')"]
CMD ["croupier", "serve", "--host", "0.0.0.0"]
