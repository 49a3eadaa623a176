"""A small manual for an imaginary file library, with the traps that real ones have."""

URL = "https://burrowjs.test/api/files.html"

_OPTIONS = (
    "- `force` Ignore a missing path. Default: `false`.\n"
    "- `maxRetries` How often to try again after `EBUSY`. Default: `{}`."
)
_SCRIPT = "\n".join(f"step_{number}(archive)" for number in range(120))
_LIMITS = "\n".join(f"| `limit{number}` | Caps resource {number}. |" for number in range(120))

TEXT = f"""# Files

Burrow reads and writes files. See the [guide][guide] first.

## Removing

### `fs.rm(path[, options])` <a id="fs-rm"></a>

{_OPTIONS.format(3)}

Removes files and directories. It is **not** safe to
call on a [mount point](https://burrowjs.test/mounts). It doesn’t wait over 1.5 seconds.

### `fs.rmdir(path[, options])`

{_OPTIONS.format(7)}

Deprecated: use `fs.rm()`, since `fs.rm()` does more than this and `fs.rm()` is faster.

## Locking

A lock is frozen while a writer holds it. Frozen locks stay frozen.

### Example

Pass `--frozen` to leave the lockfile alone.

## Errors

`ERR_DISK_FULL` means that no space is left. It was added in 1.0.21.

### Example

An err on a full disk in 1.21.0 or 21.0.1 is different.

## 設定

接続のタイムアウトは三十秒です。

## Archiving

```python
{_SCRIPT}
```

## Limits

| Name | Meaning |
|---|---|
{_LIMITS}

[guide]: https://burrowjs.test/guide
"""
