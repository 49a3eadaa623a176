"""What the tests of answers share."""

URL = "https://docs.kiln.test/guide/firing"
FILLER = "The glaze settles while the clay rests on the rack overnight. " * 8


def ask(user, *args):
    return user.run("query", "--json", *args).data
