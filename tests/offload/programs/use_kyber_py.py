"""Agrees on a key with ML-KEM-768, from a seeded AES-CTR generator."""

from kyber_py.ml_kem import ML_KEM_768

ML_KEM_768.set_drbg_seed(bytes(range(48)))
public, private = ML_KEM_768.keygen()
key, ciphertext = ML_KEM_768.encaps(public)
print(public.hex(), ciphertext.hex(), key.hex(), ML_KEM_768.decaps(private, ciphertext).hex())
