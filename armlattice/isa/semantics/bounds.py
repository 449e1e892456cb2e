"""The least and the greatest value that a formula can take."""

import itertools

from armlattice.isa.semantics.formulas import Formula, Name, Number, Step, Variable, formula_of

Interval = tuple[int, int]
_MOST_REWRITES = 6


def _by_way_of(formula: Formula, name: Name) -> Number:
    """The same value, with the name in place of as much of its definition as the formula holds."""
    assert name.link
    definition = name.definition
    held, defined = formula.terms[name.link], definition.terms[name.link]
    twos = (defined & -defined).bit_length() - 1
    factor, left_over = divmod(held << definition.shift, defined >> twos)
    if left_over:
        return formula
    zero = formula_of(name) - definition
    assert isinstance(zero, Formula)
    return formula.plus(zero, factor, formula.shift + twos)


def is_linked(formula: Formula) -> bool:
    """Whether it has a step, or a name together with a part of its definition."""
    terms = formula.terms
    return len(terms) > 1 and not terms.keys().isdisjoint([variable.link for variable in terms])


def _subjects(formula: Formula) -> list[Name]:
    """The names in a formula, and those that its steps compare. The newest comes first."""
    linked = {each.subject if isinstance(each, Step) else each for each in formula.terms}
    names = (each for each in linked if isinstance(each, Name))
    return sorted(names, key=lambda name: -name.serial)


def _closer(formula: Formula) -> Number:
    """The same value, one step nearer to being aligned. It is the formula itself if it is."""
    names = _subjects(formula)
    for name in names:
        if name.link in formula.terms and (rewritten := _by_way_of(formula, name)) is not formula:
            return rewritten
    # Two names can stand for one value, as when it is compared before a shift and added after it.
    absent = {name.link for name in names if name not in formula.terms}
    for name in names:
        if name in formula.terms and name.link in absent:
            zero = name.definition - formula_of(name)
            assert isinstance(zero, Formula)
            expanded = formula.plus(zero, formula.terms[name], formula.shift)
            subject = next(s for s in names if s.link is name.link and s not in formula.terms)
            return _by_way_of(expanded, subject) if isinstance(expanded, Formula) else expanded
    return formula


def aligned(number: Number) -> Number:
    """Writes a value in one way where a formula holds both a name and the terms behind it.

    That happens when a register was worked out from a value before the value got its name.
    """
    for _ in range(_MOST_REWRITES):
        if isinstance(number, int) or (closer := _closer(number)) is number:
            break
        number = closer
    return number


def _piecewise(subject: Variable, slope: int, steps: dict[Step, int]) -> Interval:
    """The extremes of a multiple of a variable plus multiples of steps that compare it.

    The sum is a straight line from one threshold to the next, so they lie beside the thresholds.
    """
    edges = [step.threshold - below for step in steps for below in (0, 1)]
    sums = [
        slope * point + sum(each for step, each in steps.items() if point >= step.threshold)
        for point in itertools.chain(edges, (subject.low, subject.high))
        if subject.low <= point <= subject.high
    ]
    return min(sums), max(sums)


def _by_cases(number: Number) -> Interval:
    """Bounds each variable together with the steps that compare it."""
    if isinstance(number, int):
        return number, number
    steps: dict[Variable, dict[Step, int]] = {}
    for variable, coefficient in number.terms.items():
        if isinstance(variable, Step):
            steps.setdefault(variable.subject, {})[variable] = coefficient
        else:
            steps.setdefault(variable, {})
    parts = [_piecewise(each, number.terms.get(each, 0), its) for each, its in steps.items()]
    low, high = (number.constant + sum(ends) for ends in zip(*parts, strict=True))
    return -(-low >> number.shift), high >> number.shift


def bounds(number: Number) -> Interval:
    """Every value that it can take lies within these, though it may reach neither."""
    if isinstance(number, int):
        return number, number
    if number.bounds:
        return number.bounds
    terms, independent = number.terms, True
    low = high = number.constant
    for variable, coefficient in terms.items():
        if coefficient > 0:
            low += coefficient * variable.low
            high += coefficient * variable.high
        else:
            low += coefficient * variable.high
            high += coefficient * variable.low
        if variable.link in terms:
            independent = False
    low, high = -(-low >> number.shift), high >> number.shift
    if not independent:
        least, most = _by_cases(aligned(number))
        low, high = max(low, least), min(high, most)
    number.bounds = low, high
    return low, high
