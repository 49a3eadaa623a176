"""The manuals of two imaginary products, and model-labelled questions about them."""

from bonsai.cli.app import App

QUEUE, STORE = "https://docs.ferry.test", "https://pantryjs.test"

PAGES = {
    f"{QUEUE}/jobs": """# Jobs

## Enqueueing

`ferry.push(task, delay=0)` puts a task on the queue. With a `delay`, no worker starts it sooner.

## Retries

A failing job is retried five times. The pause doubles after each attempt, up to an hour.

## Cancellation

A waiting job is cancelled with `job.cancel()`. One that has started always runs to its end.

## Deduplication

Jobs that share a `unique_key` are merged while they wait, so the task is executed only once.

## Priorities

Lower numbers are served first. Jobs of equal priority keep the order in which they arrived.

## Results

Return values are stored for a day, and then expire.
""",
    f"{QUEUE}/workers": """# Workers

## Concurrency

Each worker runs four threads. Pass `--threads` to change that.

## Shutdown

On SIGTERM a worker finishes its current jobs and exits. A second signal kills it immediately.

## Memory

A worker is recycled once it exceeds `max_rss` megabytes, which contains leaks in task code.

## Scheduling

Recurring tasks are declared with a cron expression, and evaluated in UTC.

## Logging

Workers write one line of JSON for each job to standard error.
""",
    f"{QUEUE}/releases/2.1": """# Ferry 2.1 release notes

## Retries

Retries of a job no longer reset its priority. Retries are now logged.

## `unique_key`

`unique_key` was fixed for jobs with a delay.
""",
    f"{STORE}/guide/records": """# Records

## Validating

Every record is validated against its schema before it is saved.

## Deleting

`shelf.remove(id)` deletes a record for good. Its attachments are removed as well.

## Pagination

Large result sets are read in pages of fifty, by passing the cursor of the previous page.

## Transactions

Writes inside `atomic()` are committed together, or else rolled back.

## Comparing

The `~>` operator matches records whose list contains a value. `<~` is its reverse.
""",
    f"{STORE}/guide/operations": """# Operations

## Backups

`pantry dump` copies the database into one compressed archive while it stays online.

## Encryption

Files at rest are encrypted with AES-256 if `PANTRY_KEY` is set.

## Configuration

Settings are loaded from `.pantryrc` in the working directory, and then from the user's own.

## Connections

The pool opens at most ten connections, and closes those that are idle for a minute.

## Caching

Queries are cached in memory. To share the cache, run Redis beside it and set its key expiry.
""",
}

BY_WORDS = {
    "ferry.push delay": "no worker starts it sooner",
    "retrying failed jobs": "retried five times",
    "cancelling jobs": "job.cancel()",
    "ferry unique_key": "are merged while they wait",
    "uniqueKey": "are merged while they wait",
    "when do stored results expire": "stored for a day",
    "--threads": "four threads",
    "recycling workers": "max_rss",
    "scheduled recurring task": "cron expression",
    "record validation": "against its schema",
    "How do I erase an attachment?": "attachments are removed",
    "paginating results": "pages of fifty",
    "committing a transaction": "committed together",
    "pantry ~> operator": "list contains a value",
    "compressing a backup": "one compressed archive",
    "encrypting a file": "AES-256",
    ".pantryrc": "working directory",
    "closing an idle connection": "at most ten connections",
    "ferry log format": "one line of JSON",
    "terminating a worker with a signal": "finishes its current jobs",
}
"""Each question, and some words of its answer. Most need stems, synonyms or parts of names."""

BY_MEANING = {
    "avoid doing the same work twice": "are merged while they wait",
    "process keeps eating more RAM": "max_rss",
    "periodic timetable like crontab": "cron expression",
    "cryptography for confidentiality": "AES-256",
    "snapshot for disaster recovery": "one compressed archive",
    "which is most important and goes ahead": "served first",
}
"""These share few words with their answers, or none."""


def empty_library(user, monkeypatch):
    """The user's library, in this process."""
    monkeypatch.setattr("os.environ", user.env)
    monkeypatch.chdir(user.project)
    return App().library


def library_with_handbook(user, monkeypatch):
    """A library in this process, whose cache holds the pages."""
    library = empty_library(user, monkeypatch)
    for url, text in PAGES.items():
        library.import_text(text, url)
    return library


def answered_first(library, questions):
    """The questions whose answer is in the first section that is shown."""

    def first_section(question):
        return library.query(question).reading.content.partition("## ")[2].partition("\n## ")[0]

    return {each for each, answer in questions.items() if answer in first_section(each)}
