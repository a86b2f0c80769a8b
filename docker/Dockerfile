# Built from the project's root: docker build --file docker/Dockerfile .
FROM python:3.11-slim-bookworm

ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PYTHONUNBUFFERED=1

# The index chooses torch's build. With none it is CUDA 13's, several gigabytes larger than the CPU's.
ARG TORCH_INDEX=""
RUN --mount=source=requirements.txt,target=/requirements.txt \
    pip install ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} \
        --no-deps --constraint /requirements.txt torch \
    && pip install --requirement /requirements.txt

ARG SPACY_PIPELINES=""
RUN for pipeline in $SPACY_PIPELINES; do python -m spacy download "$pipeline" || exit; done

RUN --mount=target=/source pip install --no-deps /source

# A new volume takes the owner of the folder that it covers.
RUN useradd --create-home --uid 10001 polyseme \
    && install --directory --owner polyseme --mode 700 /files /models
USER 10001
WORKDIR /home/polyseme
ENV POLYSEME_HOME=/home/polyseme/data HF_HOME=/models POLYSEME_PIPELINES=/models/spacy \
    POLYSEME_ENCODERS=/models/encoders

EXPOSE 8000
CMD ["polyseme", "web", "--bind", "0.0.0.0:8000"]
