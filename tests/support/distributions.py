"""Throwaway distributions, laid out as an installer would, on one user's Python path."""

import os
import shutil


class Site:
    def __init__(self, user, name="site-packages"):
        self.folder = user.home.parent / name
        self.folder.mkdir()
        user.env["PYTHONPATH"] += f"{os.pathsep}{self.folder}"
        # A __pycache__ folder would look like one more install.
        user.env["PYTHONDONTWRITEBYTECODE"] = "1"

    def metadata(self, name):
        return self.folder / f"{name}-2.0.dist-info"

    def install(self, name, source="", **groups):
        """Install `name` 2.0, whose one module is returned. `commands={...}` are entry points."""
        module = self.folder / f"{name}.py"
        module.write_text(source)
        metadata = self.metadata(name)
        metadata.mkdir(exist_ok=True)
        (metadata / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 2.0\n")
        with (metadata / "entry_points.txt").open("w") as file:
            for group, points in groups.items():
                file.write(f"[bonsai.{group}]\n")
                file.writelines(f"{point} = {target}\n" for point, target in points.items())
        (metadata / "RECORD").touch()
        return module

    def remove(self, name):
        (self.folder / f"{name}.py").unlink()
        shutil.rmtree(self.metadata(name))
