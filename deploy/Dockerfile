# From the repository's root: docker build -f deploy/Dockerfile -t parlor .

FROM rust:1.95-bookworm AS build
RUN apt-get update \
 && apt-get install -y --no-install-recommends musl-tools npm \
 && rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target \
    packaging/build /packages \
 && mkdir /release \
 && tar -xf /packages/*.tar.gz -C /release --strip-components=1

FROM debian:bookworm-slim
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates wget \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group parlor \
 && install -d -o parlor -g parlor -m 700 /data /backups
COPY --from=build /release/bin /usr/local/bin
COPY --from=build /release/lib/parlor /usr/local/lib/parlor
# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV PARLOR_BIND=0.0.0.0:8080 PARLOR_DATA_DIR=/data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=5s --start-period=60s \
  CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:8080/readyz?even_if_full=1"]
ENTRYPOINT ["parlor"]
CMD ["serve"]
