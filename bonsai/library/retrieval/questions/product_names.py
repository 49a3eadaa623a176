"""Names of widely used software, by which a question about something uncached is recognised.

A name that no cached page mentions is noticed without this list. The list is for the rest: Redis
comes up in the examples of many manuals that do not document it.
"""

LANGUAGES = frozenset(
    """bash clojure csharp dart elixir erlang go golang haskell java javascript julia kotlin lua
    ocaml perl php powershell python ruby rust scala swift typescript zig""".split()  # noqa: SIM905
)

_BY_ECOSYSTEM = {
    "npm": """
        ajv astro axios chalk cheerio commander cypress d3 date-fns dayjs drizzle-orm electron
        esbuild eslint expo express fastify gatsby hono husky immer jest jotai jquery knex koa
        kysely lodash mobx mocha mongoose next nodemailer nuxt pino pnpm postcss preact prettier
        prisma puppeteer react react-native react-router redux rollup rxjs sass sequelize sharp
        sinon storybook svelte swr tailwindcss three typeorm undici valibot vite vitest vue webpack
        winston yargs yarn yup zod zustand""",
    "pypi": """
        aiohttp alembic anyio asyncpg attrs beautifulsoup4 black boto3 celery click django fastapi
        flask gunicorn httpx hypothesis jax jinja2 keras langchain loguru lxml marshmallow
        matplotlib mkdocs mypy networkx nltk numpy pandas paramiko peewee pillow plotly poetry
        polars psycopg pydantic pygame pylint pymongo pyspark pytest pyyaml requests rich ruff
        scikit-learn scipy scrapy seaborn spacy sphinx sqlalchemy sqlmodel starlette streamlit
        structlog sympy tenacity tensorflow torch tornado tox tqdm transformers trio twisted typer
        urllib3 uv uvicorn werkzeug""",
    "": """
        actix airflow android angular ansible apache aws axum azure babel bazel bevy bootstrap bun
        caddy cassandra clap clickhouse cloudflare cmake conda deno diesel docker dotnet drizzle
        duckdb dynamodb elasticsearch emacs ffmpeg firebase flutter gcp gin git gitlab godot gorm
        gradle grafana graphql grpc haproxy helm hibernate homebrew htmx hugo istio jenkins jinja
        junit kafka kubectl kubernetes laravel mariadb maven memcached mongodb mysql neovim nestjs
        netlify nextjs nginx nix node nodejs npm opencv phoenix playwright podman postgres
        postgresql prometheus protobuf pulumi pytorch qt rabbitmq rails rayon redis remix reqwest
        rspec selenium sentry serde sklearn snowflake spark spring sqlite sqlx stripe supabase
        sveltekit swiftui symfony systemd tailwind tanstack tauri terraform tmux tokio traefik trpc
        turborepo unity vagrant vercel vim wordpress """
    + " ".join(LANGUAGES),
}
"""Under the prefix that `bonsai add` takes, if the package has just this name there."""
ECOSYSTEM_OF = {name: each for each, names in _BY_ECOSYSTEM.items() for name in names.split()}

ALSO_WORDS = frozenset(
    """attrs black bootstrap chalk clap click commander dart diesel drizzle electron express flask
    flutter gin go helm hibernate hypothesis next node phoenix pillow poetry prettier react remix
    requests rich rollup sentry sharp spark spring stripe swift three torch tornado transformers
    trio twisted unity yarn""".split()  # noqa: SIM905
)
"""These are names only at the start of some keywords, with a capital, or after "in" or "with"."""


def as_name(word: str) -> str:
    return word.strip("?,.!:;\"'`()").lower().removesuffix("'s").removesuffix(".js")


def is_well_known(word: str) -> bool:
    return as_name(word) in ECOSYSTEM_OF
