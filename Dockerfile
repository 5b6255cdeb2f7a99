ARG PYTHON_IMAGE=python:3.11.13-slim-bookworm

FROM ${PYTHON_IMAGE} AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/castsearch \
    && /opt/castsearch/bin/pip install --no-cache-dir --constraint constraints.txt '.[postgres,cluster]'

FROM ${PYTHON_IMAGE}
RUN useradd --uid 10001 --create-home castsearch \
    && install --directory --owner castsearch --group castsearch /data /audio /models /backups
COPY --from=build /opt/castsearch /opt/castsearch
# The installed package is read-only, so Numba keeps what it compiles beside the models.
ENV PATH=/opt/castsearch/bin:$PATH \
    CASTSEARCH_DATA_DIR=/data \
    CASTSEARCH_AUDIO_DIR=/audio \
    XDG_CACHE_HOME=/models \
    NUMBA_CACHE_DIR=/models/numba
USER 10001
WORKDIR /data
VOLUME ["/data", "/audio", "/models"]
EXPOSE 8000
# A new replica builds its index before it answers.
HEALTHCHECK --interval=30s --timeout=10s --start-period=10m \
    CMD ["python", "-c", "import urllib.request as web; web.build_opener(web.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')"]
CMD ["castsearch", "serve", "--host", "0.0.0.0", "--port", "8000"]
