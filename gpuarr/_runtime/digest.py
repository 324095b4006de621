"""SHA-256, without loading OpenSSL during `import gpuarr`."""

DIGEST_BYTES = 32


def sha256(data: bytes) -> bytes:
    import hashlib

    return hashlib.sha256(data).digest()
