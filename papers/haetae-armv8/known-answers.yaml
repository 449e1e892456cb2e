# SHA-256 of each field of record 0, and of each whole file of 100 records.
format: 1
provenance: >-
  Public copies of the designers' portable C: mupq/mupq, commit ddcccedb, for version 2.0, and
  kpqc-cryptocraft/KPQClean, commit 7ea20873, for version 1.0.
schemes:
  haetae-v2-120:
    - fresh:
        pk: c9b435c5e6f720c582ea4af81a79cb20e19baf1607b9e212abb98eed512a2add
        sk: 6e12d2f2d29c94dc561de910f6225801d97e8bb5c5c76a3f6d56a36f52d8d587
        sm: c40f4ed44a6305d9b4eb8564d65df646f9f45759d94a2b285e804933fbcb6323
  haetae-v1-120:
    - fresh:
        pk: c9b435c5e6f720c582ea4af81a79cb20e19baf1607b9e212abb98eed512a2add
        sk: 6e12d2f2d29c94dc561de910f6225801d97e8bb5c5c76a3f6d56a36f52d8d587
        sm: bde3581c89291c57e5d1a3caecec8f7d688a42ee25cd085079a8f8d1f62f6c2b
  haetae-v2-180:
    - fresh:
        pk: d7bda080323ecc8015c62bb66a1d78ab1d016cb939301cd6307dd3d79ebdd77d
        sk: 7bf714cc5f9a90e31a5a8ff22618925e3f01741b2868dc214cd8b46d9f4663d5
        sm: 30e05727cf0f051a5dc107e4ef17573630d6143efa6309611e7a324ba5753e05
  haetae-v1-180:
    - fresh:
        pk: d7bda080323ecc8015c62bb66a1d78ab1d016cb939301cd6307dd3d79ebdd77d
        sk: 7bf714cc5f9a90e31a5a8ff22618925e3f01741b2868dc214cd8b46d9f4663d5
        sm: 24bdaaed3e7c41a2b06bbf9c771e699b2fac28d63bc34c246c305c7e22277541
  haetae-v2-260:
    - fresh:
        pk: 12dcd2650db0b950a66a29a67b3152cc5206aeaf9e024356d7b5e98cfc3f7807
        sk: a43ac0909dc8771ce2ec67671d5ae75ab26984f35dea3d1184b537ac6d6f9a7b
        sm: 804a3cafbe74a0d0d3ba1765b5c7eff63de4f12ca1796ac32f08ec2398739a99
  haetae-v1-260:
    - fresh:
        pk: 02c9a40f104014c5ef4fe6fbac5f03a131ce473623fe4e8cba209ac51707ea90
        sk: b0152a9a5b900684f0e80f1c62a7cab48ba77c4ec704bb2d533d55b244d36e77
        sm: de430b923db01482424b1fc79d05b7d5a0cba719b11b8b3771b3b124f471d45a
files:
  haetae-v2-120: 7624737b82473a106d2f1d5c630afb1fc19d9c7a0ed87392c03e50fabef62ad6
  haetae-v1-120: b80b7f447b0dc8c0c26fdc4eeba7fcb904a0d503df1eb09d7aa4a03187b1dd4c
  haetae-v2-180: b9d4355ef73388fe8d9f0b9c28a26367ba69b2d37ec18caf43bd6f9e30bf87a4
  haetae-v1-180: 706642e7d4b3494e5a661b5f914f36b705f47dd40a39d1344604e7166cedf975
  haetae-v2-260: a4e9070f70a01be28348586faeee287b63836faae652b17a08cfd6219d3bcfe0
  haetae-v1-260: 74d7f719c3c35a9c6b768b27b46d54e2313762a63cd2c5f68b963bc4fb3aa1b3
