"""What any test can say, whatever its format.

A loader with a spelling for settings asks `Spec.plans` for a test's variants, makes a case for each
with its variables, and gives that to `Plan.apply`. The cases of any other loader get the project's
`defaults` after loading.
"""

from typing import TYPE_CHECKING

from symtest_documents import on_first_use

from ._plan import Plan, Start
from ._spec import Spec, apply_defaults, declare_secrets

if TYPE_CHECKING:
    from ._conditions import Condition
    from ._doubts import Places, attach_doubts, doubts_of, with_warning
    from ._inputs import input_paths
    from ._spelling import check_keys, misspelt_setting, refuse_blanks
    from ._surroundings import Surroundings
else:
    __getattr__ = on_first_use(
        __name__,
        Condition="._conditions",
        Places="._doubts",
        Surroundings="._surroundings",
        attach_doubts="._doubts",
        check_keys="._spelling",
        doubts_of="._doubts",
        input_paths="._inputs",
        misspelt_setting="._spelling",
        refuse_blanks="._spelling",
        with_warning="._doubts",
    )

__all__ = [
    "Condition",
    "Places",
    "Plan",
    "Spec",
    "Start",
    "Surroundings",
    "apply_defaults",
    "attach_doubts",
    "check_keys",
    "declare_secrets",
    "doubts_of",
    "input_paths",
    "misspelt_setting",
    "refuse_blanks",
    "with_warning",
]
