# The gateway as an image. This file has not been run.
# Build the archive on Linux first, as docs/gateway.md says. Then, from the project's root:
#   docker build -f examples/gateway/Dockerfile -t outsize cli/target
FROM debian:12-slim
RUN apt-get update && apt-get install -y --no-install-recommends curl && rm -rf /var/lib/apt/lists/*
ADD outsize.tar.gz /opt/
USER 65534
HEALTHCHECK CMD ["curl", "-fsS", "http://127.0.0.1:8470/health"]
ENTRYPOINT ["/opt/outsize/bin/outsize"]
CMD ["serve"]
