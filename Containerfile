# For Docker and Podman, and through either for Apptainer. See book/manual/environments.md.
FROM debian:bookworm-slim
COPY . /opt/armlattice
RUN /opt/armlattice/reproduce doctor && apt-get clean
WORKDIR /work
ENTRYPOINT ["/opt/armlattice/reproduce"]
