# SHA-256 of each field of record 0, and of each whole file of 100 records.
format: 1
provenance: >-
  The digests of whole files are those that open-quantum-safe/liboqs publishes, and the fields are
  those of the first record in these files.
schemes:
  ml-kem-512:
  - fresh:
      pk: 852523749efd2b78d1074e5de629060312cd9397933a19ddb7482cfda5e92614
      sk: 76b3c6fff2deee21d88352d54b5ee859198e4d088d9ef9bfb4cca9337e16783a
      ct: 24c70cd6e421179021ceafe8f55174621a05d3ce98c26a291248c5dec264a32b
      ss: 137bcfad6403bf9cc8a4d237d13262ce8a2053e21d1cd97801870d5ea1ead700
  ml-kem-768:
  - fresh:
      pk: 86adbca81f4fee893e2fb58fb98aa2fe188f501fed268d7f4056f8c05c4e53c4
      sk: f14e78fd2e771d327ffff1c169a6a32a3b2ec6e9c9964575b6b11f82b696931d
      ct: 2f316e212e96c92553ecf0610a7e85072c0e7a0583434201f9fd35296432b30d
      ss: 7c68bf2ae356d7fa283696ecb4cb72a7f934c3a88a7cbe39f76afaa899d6ebae
  ml-kem-1024:
  - fresh:
      pk: 61b95ec8c32ae85ad7a17ae5b9c2dfb083e05f767da3ba9a0a8092ea6b4cbf7a
      sk: 79f8a918a453efd0ad350967477d37efae30a3df52a64dad488e199b8746b535
      ct: a4e86d1a8e7e4d60df14dc3d2771a02d981bae2614bd16531211fc7a5dd4be09
      ss: 15e7bddd350a829c47c4d99504a2528b31027d2ed5c7fa69896bfbdcc3dfbe0b
files:
  ml-kem-512: 74b470e797cbdbd589a31d387d36c72aad5033446ab5159bf4014c24652b1173
  ml-kem-768: e5d6911117c708d8342702db222f66bef5ac5b0314fb8bc36eb22a536c9b34fb
  ml-kem-1024: 81d1ae0468f62154885b6f2a293c0eb48f9339645357a88bbbc186c57ab0ace0
