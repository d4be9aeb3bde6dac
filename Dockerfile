FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/podium \
    && /opt/podium/bin/pip install --no-cache-dir --constraint /source/constraints.txt "/source[s3]"

FROM python:3.11-slim
COPY --from=build /opt/podium /opt/podium
COPY deploy/make_secrets.py /deploy/
# A new volume takes its owner and its mode from the folder that it covers.
RUN useradd --uid 1000 --create-home podium && install -d -o podium -g podium -m 700 /data /secrets
ENV PATH=/opt/podium/bin:$PATH PODIUM_DATA_DIR=/data PYTHONUNBUFFERED=1
USER podium
WORKDIR /home/podium
VOLUME /data
EXPOSE 8000
CMD ["podium", "serve", "--bind", "0.0.0.0:8000"]
