# SHA-256 of each field of record 0, and of each whole file of 100 records.
format: 1
provenance: >-
  The designers' portable C, josebmera/scabbard, commit 4b2b5dee, which comes with no known answers of
  its own. For espada-cbd24 its sampler was changed to keep the third byte.
schemes:
  florete:
    - fresh:
        pk: d324405eaf64e571afb96bb9ddd0296edb2effd137d4aac41eb9f1515e2ce80c
        sk: f1c47d717f601200e34a9b9592107ca492f27820c36ceee6f6022c3808fc02a6
        ct: 84e3d965e0db9c0c53248fa460d70fcb8863a6e6e09d063a88b43fac0e047fc8
        ss: 75060d2cb506e4dae0d2cb7392e9e85543be5c597cf85f2c114594e57b8471a7
  espada:
    - fresh:
        pk: 9d32e0ebfb8535df8c5e6c12f8fbf176d9f49e2a3485f9cfea57d54716c3931a
        sk: b9bf96a78bf0746bbd2f56ac424d7925d96aceef2955c7af2416ccd8b32655e1
        ct: ade70e832a6340f5b84238bdcee2a413b98ec75cf70b1cd080022e3331f05712
        ss: e0515ba2b7299e3f20806e79d07e8b194b4195011a22f2009d1244cdd002a9b1
  espada-cbd24:
    - fresh:
        pk: 763283f41bd3e9e2e86b8e70ea749f60b4acad18a213d0e2821fa5b50eafd278
        sk: 2a0a5e7a95fe1bff985d4fb63e1dd51b031cafac826c3fde38f1eb14b3bde910
        ct: e6b879698912fd312a3f1e131feb9e64856f27d6f5447f32ca5e3efc357174f8
        ss: 9a84a5d6a41e9a0d5afad4af16055c7321ca3d6de69acb33e4645e59b460cc9d
  lightsable:
    - fresh:
        pk: 393e6ea032f9a3cdf443b8faf3dfd52fff76ac31ae841f5f23d104671ca52429
        sk: 67fb0b38deb599efb0f4f9dc542b5ecaf3e1af7e48525a4ee677553680bfb7f4
        ct: 9de1b199fd59932ebfbc91f3e17f6deaa05c3ff2a6ec6d967fc628602baeb196
        ss: 9c5001c20732660313966eb2a49c25d60541eef5c746a50342bb6d2d740a7cd0
  sable:
    - fresh:
        pk: 05d77cac22ae8b05c69c4faa581ab6704478a146a90963fc00ec79751833ad75
        sk: f7d003724478d2a21d5aa384a9670db8f5b596d9380951cb7c64996b6e6c742c
        ct: b47c91cc14cfe0effa8cd578712ae61843c291668f4ee45f382518de6fc65ac7
        ss: 0ff3b8aa5a6f11a05e87dd1e7395e6f06c961246cb1e3fb958b64f49b5eb70fb
  firesable:
    - fresh:
        pk: 2699d47b6ff5c83611e1ba384aecf6453307bb881e3b22e6cb2f8c1d9eb65f7a
        sk: aa2648ce0c3f618fd3beaf79294f01ceeb2b9314ba7fa8b9ae1c592a5c3d61e6
        ct: 99d4e46a66d8ac8513c51e4073496de2e72c1c0a657699e5d456308c67c9b624
        ss: c3b3ecec8290c59d7e80760a31b274994637f24f17158e0173c204ae184d5a91
files:
  florete: 1c5096584e29e95076d4a127c238bf9da77bf238b1c7a33f2d0e586ff7a914e1
  espada: c54a225737ac1e6fcf9d5008f0b409556c30b7e7db7a0b3edf8bca15b7d0a3ab
  espada-cbd24: 8d5ee633b68af4b21ba86bc423af3ea2f698f6c2b0907cf1c2dd75a8d6c98c86
  lightsable: 762849d623dfcf3b6a0837a8bdab28c2f587ce22d12ecc5215334aa040a6fe02
  sable: 99a8fdaa62757fb7132bc0d877cfcb8ef3552ec8ce565076d77e1a7a36098784
  firesable: 7634d8db4452ebff30be93f66337bcc32efc65d1d6c0fc860ab49c88826f809c
