"""A test's name may hold a secret, from a matrix or a variable.

State, archives and `-t` all go by names, so a name is masked once, as the test is loaded.
"""

from dataclasses import replace

from symtest import Case
from symtest_flags import Variant
from symtest_masking import Secrets


def renamed(case: Case, secrets: Secrets) -> Case:
    def masked(name: str) -> str:
        return secrets.mask(name) if secrets.held_in(name) else name

    variant = case.trait(Variant)
    old = variant or Variant(case.name, case.id, "")
    new = old._replace(label=masked(old.label))
    # A test that is alone in its file goes by the file's name.
    if not case.whole_source:
        new = new._replace(name=masked(old.name), id=masked(old.id))
    depends_on = tuple(map(masked, case.needs.depends_on))
    if new == old and depends_on == case.needs.depends_on:
        return case
    return replace(
        case,
        name=new.name + new.label,
        id=new.id + new.label,
        needs=case.needs._replace(depends_on=depends_on),
        traits=tuple(new if each is variant else each for each in case.traits),
    )
