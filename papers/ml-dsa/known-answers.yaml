# SHA-256 of each field of record 0, and of each whole file of 100 records.
format: 1
provenance: >-
  The fields are from the package dilithium-py 1.5.1, with hedged signing and an empty context. The
  digests of whole files are those that open-quantum-safe/liboqs publishes, at commit 8979276a.
schemes:
  ml-dsa-44:
  - fresh:
      pk: 4b498bd0d7e0e8436bf30db37cd27b448c0e8cf1482fc9dc6e0cae496be62441
      sk: cff36f6545a148897e244806ae7aafa964807e30217046f672f86020208353dc
      sm: 5baff7cd25ce54ac6fdad6a24f50808cb8d2c514cb25970d4fc6868fa97dd1d3
  ml-dsa-65:
  - fresh:
      pk: af4ff33e95424383ef62326bff2d309e353a60653c3f2a24e89821f7cdf442b0
      sk: e7e04cf8ea0475f8004a4289fe56e41894d2359c15ff4f35d6663774ef52fd42
      sm: 744f19bf35d2e311ccb82147123103c28fe800b17cde08bcdc6a26b41be2c82e
  ml-dsa-87:
  - fresh:
      pk: 0eb2575900d62454bf746e96780c07c00082958185fc3d37a77e30ac9175741a
      sk: 2a7ab6461383de094b204cf7e8c5b79217b5611a1c133be468a4c5071873743e
      sm: 43427f21500035447af00f3e0aee74586c36c3292b4340eff3e16cbd7e3147f9
files:
  ml-dsa-44: 54322d25c05b96941aec73eb3ee27a975d38a34bfb53ef4cb9fd4a8e9cab554c
  ml-dsa-65: 47e1ca6d4a45e9853e381954cf97206eca22993deade3cade45bd9d9457c93f9
  ml-dsa-87: 12382114979d5b64436aebfe6db02d61c07859429233105e936752cb77cc585a
