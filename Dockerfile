# A server for a lab or class. Untried: this image has not yet been built. See docs/sharing.md.
FROM python:3.11-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home fslib \
    && install -d -o fslib /studies
USER fslib
COPY --chown=fslib . /home/fslib/app
WORKDIR /home/fslib/app
RUN PIP_NO_CACHE_DIR=1 python run.py prepare

ENV FSLIB_HOME=/studies
VOLUME /studies

# fslib has no logins and listens on loopback only, so run this with --network host, behind a login proxy.
ENTRYPOINT ["python", "run.py", "app", "--shared", "--no-browser", "--port", "8501"]
