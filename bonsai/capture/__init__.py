"""From a URL to Markdown. Nothing here touches the cache."""
