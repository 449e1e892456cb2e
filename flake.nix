{
  description = "Lattice cryptography on Arm, rebuilt, verified and measured";

  # Later releases carry Jupyter Book 2, which cannot build offline.
  inputs.nixpkgs.url = "github:NixOS/nixpkgs/nixos-25.05";
  # The release of Debian 12's time, for GCC 12 and binutils 2.40. Its QEMU is 8.0, not 7.2.
  inputs.nixpkgs-tools.url = "github:NixOS/nixpkgs/nixos-23.05";

  outputs =
    {
      self,
      nixpkgs,
      nixpkgs-tools,
    }:
    let
      on = systems: make: nixpkgs.lib.genAttrs systems (system: make nixpkgs.legacyPackages.${system});
      linux = [
        "x86_64-linux"
        "aarch64-linux"
      ];

      older = pkgs: nixpkgs-tools.legacyPackages.${pkgs.stdenv.hostPlatform.system};

      python =
        pkgs:
        pkgs.python3.withPackages (ps: [
          ps.capstone
          ps.itables
          ps.jupyter-book
          ps.latex2mathml
          ps.matplotlib
          ps.nbformat
          ps.numpy
          ps.pandas
          ps.pybtex
          ps.pycryptodome
          ps.pydantic
          ps.pyelftools
          ps.pyyaml
          ps.rich
          ps.ruamel-yaml
          (ps.toPythonModule (pkgs.snakemake.override { python3Packages = ps; }))
          ps.typer
          ps.z3-solver
          ps.ziamath
        ]);

      # Nix's wrapper of Clang serves one target, so the Arm ones get the bare compiler.
      clang =
        pkgs: llvm:
        let
          bare = "${llvm.clang-unwrapped}/bin/clang -resource-dir ${llvm.clang}/resource-root";
          headers = cross: "-isystem ${cross.glibc.dev}/include";
        in
        pkgs.writeShellScript "clang" ''
          case "$*" in
          *--target=aarch64-linux*) exec ${bare} ${headers (older pkgs).pkgsCross.aarch64-multiplatform} "$@" ;;
          *--target=arm-linux*) exec ${bare} ${headers (older pkgs).pkgsCross.armv7l-hf-multiplatform} "$@" ;;
          *--target=*) exec ${bare} "$@" ;;
          *) exec ${llvm.clang}/bin/clang "$@" ;;
          esac
        '';

      # The two older ones are those that claims name.
      clangs = pkgs: {
        ARMLATTICE_CLANG = clang pkgs pkgs.llvmPackages_19;
        ARMLATTICE_CLANG_13 = clang pkgs (older pkgs).llvmPackages_13;
        ARMLATTICE_CLANG_14 = clang pkgs (older pkgs).llvmPackages_14;
      };

      tools = pkgs: [
        (python pkgs)
        pkgs.bash
        pkgs.coreutils
        (older pkgs).gcc12
        (older pkgs).gcc-arm-embedded-12
        (older pkgs).pkgsCross.aarch64-multiplatform.buildPackages.gcc12
        (older pkgs).pkgsCross.armv7l-hf-multiplatform.buildPackages.gcc12
        (older pkgs).qemu
      ];

      # The wrappers' hardening would add flags that were not asked for, and it would be timed.
      armlattice =
        pkgs:
        pkgs.writeShellApplication {
          name = "armlattice";
          runtimeInputs = tools pkgs;
          runtimeEnv = builtins.mapAttrs (_: script: "${script}") (clangs pkgs);
          text = ''
            export NIX_HARDENING_ENABLE="" PYTHONPATH=${self}
            export ARMLATTICE_TOOLCHAIN="''${ARMLATTICE_TOOLCHAIN:-host}"
            case "''${1:-}" in "" | -*) set -- run "$@" ;; esac
            exec python -P -m armlattice "$@"
          '';
        };
    in
    {
      packages = on linux (pkgs: {
        default = armlattice pkgs;
        image = pkgs.dockerTools.buildLayeredImage {
          name = "armlattice";
          contents = [ pkgs.dockerTools.binSh ];
          extraCommands = "mkdir -m 1777 tmp";
          config.Entrypoint = [ "${armlattice pkgs}/bin/armlattice" ];
          config.Env = [
            "HOME=/tmp"
            "USER=armlattice"
          ];
          config.WorkingDir = "/work";
        };
      });

      checks = on linux (pkgs: {
        default = pkgs.runCommand "armlattice-check" { } ''
          export HOME=$TMPDIR
          ${armlattice pkgs}/bin/armlattice run --paper azarderakhsh2015 --paper kwon2022
          cp -r results/book $out
        '';
      });

      devShells =
        on linux (pkgs: {
          default = pkgs.mkShell {
            packages = tools pkgs;
            hardeningDisable = [ "all" ];
            env = clangs pkgs;
            ARMLATTICE_TOOLCHAIN = "host";
          };
        })
        // on [ "aarch64-darwin" ] (pkgs: {
          # For `python -m armlattice run --backend native --target host`.
          default = pkgs.mkShell {
            packages = [ (python pkgs) ];
            hardeningDisable = [ "all" ];
          };
        });
    };
}
