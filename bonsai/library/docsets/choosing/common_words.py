"""Everyday words of programming that are also the names of packages or standard modules.

In a question they are usually just words, so they choose a library only where a name would stand.
"""

from bonsai.library.docsets import names

COMMON_WORDS = frozenset(
    """
    accepts array arrow assert async attrs base black blob body buffer build builder bytes cache
    calendar call canvas chalk chart child click client cluster code collections color colors
    command commander compression config connect console content context cookie cookies copy core
    cors coverage cron crypto csv data database date datetime debug decimal decorator delay diff
    distro dns docs domain email encoding entities enum env error errors escape etag event events
    execute expect express extend fetch file files filter flat form format forms fresh fs function
    functions future futures glob global globals graph hash headers history hooks html http https
    ignore image immutable import index inspect install io ip json key keyword less limits lint
    locale lock log logger logging markdown math memory merge methods mime mock model models module
    moment motion net next node number numbers once open operator options os package packaging
    parse parser path pattern pip platform plugin pool process profile progress promise prompt
    prompts proxy query queue random range raw read redirect regex request requests resolve
    resource response responses retry rich router routes run scheduler schema search secrets
    select send serve server session sharp signal six socket source sql ssl stack state static
    statistics statuses store stream string struct style sync syntax table tar template terminal
    test tests text three time timeout timers tls token tokens tools trace type types typing url
    util utils uuid validate validator value vary version warnings watch web wheel which worker
    wrap write xml yaml zip
    """.split()  # noqa: SIM905
)


def telling_names(key: str) -> list[str]:
    """A library's name, and those other names of its product that are not everyday words."""
    others = (name for name in names.of_product(key) if name not in COMMON_WORDS and len(name) > 2)
    return [key, *others]
