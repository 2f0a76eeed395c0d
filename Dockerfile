# UNTESTED: no Docker engine was at hand, so this file has never been built. The archive that it installs is tested.
#
#   docker build -t weir .
#   export WEIR_STORE_KEY=...   # from 'openssl rand -hex 32', and the same at every start
#   docker run -e WEIR_TOKEN -e WEIR_STORE_KEY -e WEIR_MEMORY=2g -p 9006:9006 -p 127.0.0.1:9881:9881 -v weir-data:/data --stop-timeout 30 weir

FROM maven:3.9-eclipse-temurin-25 AS build
RUN apt-get update && apt-get install --yes --no-install-recommends zip
WORKDIR /src
COPY . .
RUN mkdir /opt/weir && tar -xzf "$(./package)" -C /opt/weir --strip-components 1 --no-same-owner

FROM eclipse-temurin:25-jdk
RUN useradd --uid 10001 --user-group --create-home weir \
    && install -d -o weir -g weir -m 700 /data \
    && ln -s /opt/weir/bin/weir /usr/local/bin/weir
COPY --from=build /opt/weir /opt/weir
USER 10001:10001
WORKDIR /home/weir
# Records the class cache, which every new container would otherwise wait for.
RUN weir serve --help >/dev/null
# A key that was made in the home folder would go with the container. WEIR_STORE_KEY wins over this file.
ENV WEIR_STORE_KEY_FILE=/run/secrets/weir-store-key
VOLUME /data
EXPOSE 9006 9881
# The launcher becomes the JVM, so 'docker stop' reaches it. Arguments of 'docker run' are further options.
ENTRYPOINT ["weir", "serve", "--host", "0.0.0.0", "--data", "/data"]
