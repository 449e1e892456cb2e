"""What the check of one build must cover, and which other builds it may lean on."""

import os
from dataclasses import dataclass
from functools import cached_property

from armlattice.checks.effort import FULL, LIGHT, THOROUGH, Effort
from armlattice.errors import choose
from armlattice.toolchain.compilers import COMPILERS
from armlattice.workflow.builds import Build, is_own_setting
from armlattice.workflow.plan import Plan

CHECKS_VARIABLE = "ARMLATTICE_CHECKS"


def _only_light_checks() -> bool:
    chosen = os.environ.get(CHECKS_VARIABLE) or "usual"
    return choose(f"value of {CHECKS_VARIABLE}", chosen, ("usual", "light")) == "light"


@dataclass(frozen=True)
class Examination:
    plan: Plan | None
    """Without a plan, the check leans on no other build."""
    build: Build

    @property
    def _linked_kernels(self) -> list[str]:
        """A build that only serves some claims is never exported, so what they run is enough."""
        build = self.build
        if build.depth == "audit":
            return build.entry.replaced
        if build.only is None or build.entry.variant.role == "exhibit":
            return build.kernels
        used = build.definition.used_by(build.only)
        return [kernel for kernel in build.kernels if kernel in used]

    @cached_property
    def vouchers(self) -> dict[str, Build]:
        """By inherited kernel: the build of its supplier, whose passed check this one waits for.

        A kernel whose supplier has failed, or is not part of the run, is checked here instead.
        """
        build, suppliers = self.build, self.build.entry.suppliers()
        others = self.plan.checked_in_full if self.plan else {}
        found = {}
        for kernel in self._linked_kernels:
            other = others.get((build.study.name, suppliers[kernel].name, build.toolchain))
            # A supplier from another experiment may share its name with a variant of this one.
            if other and other.entry is suppliers[kernel] is not build.entry:
                found[kernel] = other
        return found

    @property
    def kernels(self) -> list[str]:
        """Those that this check answers for."""
        return [kernel for kernel in self._linked_kernels if kernel not in self.vouchers]

    @cached_property
    def operations(self) -> list[str]:
        build, defined = self.build, self.build.definition.operations
        wanted = {*build.checked_operations, *self.kernels}
        thorough = self.effort and self.effort.thorough
        if build.only is None and (thorough or build.checks_callers):
            wanted |= {name for name, each in defined.items() if set(each.uses) & set(self.kernels)}
        return [name for name in defined if name in wanted]

    @cached_property
    def effort(self) -> Effort | None:
        """A build that is never timed has none."""
        build, entry = self.build, self.build.entry
        if not build.timed:
            return None
        if build.depth == "full":
            return FULL
        if _only_light_checks():
            return LIGHT
        experiment, named = build.study.experiment, self.plan.named_variants if self.plan else ()
        if (
            experiment.thorough is None
            or (entry.sweep or entry.name) not in experiment.variants
            or entry.name in named
        ):
            return THOROUGH
        # The `full` profile checks a variant most deeply in its paper's own setting. Its builds for
        # other compilers, levels and cores are there to be timed, so they get light checks.
        every_toolchain = self.plan and self.plan.profile.every_toolchain
        extra = every_toolchain and not is_own_setting(build.study, build.toolchain)
        at_home = build.in_focus and not build.only and not extra
        return THOROUGH if (entry.sweep or entry.name) in experiment.thorough and at_home else LIGHT

    @property
    def is_awaited(self) -> bool:
        """A variant with a file of its own is edited and run again, while all else stays made."""
        entry = self.build.entry
        return not entry.sweep and entry.file != self.build.study.document.path

    @cached_property
    def reference(self) -> Build | None:
        """The baseline, which judges many inputs far faster than the oracle can."""
        build, plan, toolchain = self.build, self.plan, self.build.toolchain
        home, baseline = build.study.experiment.platform, build.study.variants["baseline"]
        if not (plan and self.effort) or build.entry is baseline:
            return None
        if toolchain.compiler not in COMPILERS:  # The run has a baseline under the current one.
            toolchain = plan.toolchain(toolchain.target, toolchain.core, home.compiler, home.level)
        found = Build(build.study, baseline, toolchain, depth="quick")
        usable = found.key not in plan.selection.failed and not plan.obstacle(baseline, toolchain)
        return found if usable else None


def with_references(plan: Plan) -> list[Build]:
    """The plan's builds, and those that are only made as the references of their checks."""
    references = (Examination(plan, build).reference for build in plan.builds)
    return [*plan.builds, *filter(None, references)]
