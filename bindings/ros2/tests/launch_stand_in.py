"""A stand-in for the parts of ROS's `launch` that nav2.launch.py uses.

It follows launch's order of visits, its scopes, and the command line that it gives a node. It starts nothing.
"""

import json
import runpy
import sys
import tempfile
import textwrap
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

LAUNCH_FILE = Path(__file__).parent.parent / "launch" / "nav2.launch.py"


class Action:
    condition = None

    def visit(self, context):
        if self.condition is None or self.condition.evaluate(context):
            return self.execute(context)
        return None


class Condition:
    def __init__(self, name, value):
        self.evaluate = lambda context: context.launch_configurations[name] == value


class LaunchDescription:
    def __init__(self, entities):
        self.visit = lambda _: entities


class OpaqueFunction(Action):
    def __init__(self, *, function, args=()):
        self.execute = lambda context: function(context, *args)


class DeclareLaunchArgument(Action):
    def __init__(self, name, *, default_value, description=""):
        self.name, self.default = name, default_value

    def execute(self, context):
        context.launch_configurations.setdefault(self.name, self.default)


class Set(Action):
    def __init__(self, name, value):
        self.execute = lambda context: context.launch_configurations.update({name: value})


class SetParameter(Action):
    def __init__(self, name, value):
        self.execute = lambda it: it.launch_configurations.setdefault("global_params", []).append(
            (name, value)
        )


class GroupAction(Action):
    def __init__(self, actions, condition=None):
        self.actions, self.condition = actions, condition

    def execute(self, context):
        outer, context.launch_configurations = (
            context.launch_configurations,
            dict(context.launch_configurations),
        )
        return [
            *self.actions,
            OpaqueFunction(function=lambda it: setattr(it, "launch_configurations", outer)),
        ]


class IncludeLaunchDescription(Action):
    def __init__(self, source, *, launch_arguments=()):
        self.source, self.arguments = source, launch_arguments

    def execute(self, context):
        return [*(Set(*it) for it in self.arguments), context.files[self.source]]


class Node(Action):
    def __init__(self, *, package=None, name=None, parameters=(), arguments=(), remappings=(), **process):
        self.node_package, self.name, self.process = package, name, process
        self.parameters, self.arguments, self.remappings = parameters, arguments, remappings

    def execute(self, context):
        scope = context.launch_configurations
        self.words = [*self.arguments, "--ros-args", "-r", f"__node:={self.name}"]
        if "ros_namespace" in scope:
            self.words += ["-r", f"__ns:={scope['ros_namespace']}"]
        for name, value in scope.get("global_params", []):
            self.words += ["-p", f"{name}:={value}"]
        for it in self.parameters:
            with tempfile.NamedTemporaryFile("w", dir=context.folder, delete=False) as file:
                file.write(json.dumps({"/**": {"ros__parameters": it}}) if isinstance(it, dict) else it)
            self.words += ["--params-file", file.name]
        for old, new in self.remappings:
            self.words += ["-r", f"{old}:={new}"]
        context.started[self.node_package or "hillwise"] = self


def rewritten(source_file, param_rewrites, root_key):
    text = Path(source_file).read_text()
    return f"{root_key}:\n{textwrap.indent(text, '  ')}" if root_key else text


def run(folder, files, **arguments):
    """The nodes that would be started, by package. `files` are the launch descriptions of nav2_bringup, by name."""
    names = SimpleNamespace(
        **globals(),
        LaunchContext=SimpleNamespace,
        Shutdown=SimpleNamespace,
        AnyLaunchDescriptionSource=lambda path: path.removeprefix("/share/nav2_bringup/launch/"),
        ParameterFile=lambda text, allow_substs: text,
        RewrittenYaml=rewritten,
        get_package_share_directory=lambda package: f"/share/{package}",
    )
    modules = """ament_index_python.packages launch launch.actions launch.launch_description_sources
        launch_ros.actions launch_ros.descriptions nav2_common.launch"""
    with patch.dict(sys.modules, dict.fromkeys(modules.split(), names)):
        description = runpy.run_path(str(LAUNCH_FILE))["generate_launch_description"]()
    context = SimpleNamespace(launch_configurations=arguments, files=files, folder=folder, started={})

    def visit(entity):
        for child in entity.visit(context) or []:
            visit(child)

    visit(description)
    return context.started
