"""A four-wheeled rover on a landscape, in MuJoCo."""

import math
from dataclasses import dataclass

import mujoco  # type: ignore[import-untyped]
import numpy as np
from landscape import Floats, Landscape

GRAVITY_MPS2 = 9.80665
MASS_KG = 40.0
WHEEL_KG = 2.0
AXLE_KG = 2.0
WHEEL_RADIUS_M = 0.15
WHEELBASE_M = 0.5
TRACK_M = 0.6
TYRE_FRICTION = 0.6
MAX_TORQUE_NM = 10.0
# Rolling loss at each wheel: a steady drag, and one that grows with its speed.
DRAG_NM = 0.7
DRAG_NMS = 0.03
# The torque that it takes to twist a steered tyre on the ground.
SCRUB_NM = 1.5
# Each wheel's place, ahead of the middle and to its left.
WHEELS_M = np.array([[1, 1], [1, -1], [-1, 1], [-1, -1]]) * (WHEELBASE_M / 2, TRACK_M / 2)


@dataclass(frozen=True)
class Rig:
    """Which rover to simulate, and how finely. One that is not `steered` skids to turn."""

    steered: bool
    time_step_s: float = 0.005


def _wheel(index: int, steered: bool) -> str:
    pivot = f'<joint name="pivot{index}" axis="0 0 1" armature="0.1" frictionloss="{SCRUB_NM}"/>'
    return f"""
    <body pos="0 {WHEELS_M[index, 1]} 0">
      {pivot if steered else ""}
      <joint name="wheel{index}" axis="0 1 0" armature="0.1" frictionloss="{DRAG_NM}" damping="{DRAG_NMS}"/>
      <geom type="sphere" size="{WHEEL_RADIUS_M}" mass="{WHEEL_KG}"/>
    </body>"""


def _boulder(landscape: Landscape, row: int, col: int) -> str:
    x, y = landscape.centre(row, col)
    half = landscape.cell_m / 2
    return f'<geom type="box" pos="{x} {y} {landscape.heights[row, col]}" size="{half} {half} 1.5"/>'


def build(landscape: Landscape, rig: Rig) -> mujoco.MjModel:
    """The model. Geom 0 is the ground, the boulders come next, and the rover is body 1."""
    heights = landscape.heights
    rows, cols = heights.shape
    low, relief = heights.min(), max(float(np.ptp(heights)), 1.0)
    cell = landscape.cell_m
    wheels = [f"wheel{index}" for index in range(4)]
    pivots = [f"pivot{index}" for index in range(4) if rig.steered]
    limit = f'forcerange="{-MAX_TORQUE_NM} {MAX_TORQUE_NM}"'
    # The front axle rocks, so that all four wheels stay on uneven ground.
    model = mujoco.MjModel.from_xml_string(f"""
    <mujoco>
      <option timestep="{rig.time_step_s}" gravity="0 0 {-GRAVITY_MPS2}" integrator="implicitfast"
              cone="elliptic" impratio="10"/>
      <default>
        <geom friction="{TYRE_FRICTION}" contype="1" conaffinity="0" solref="0.04 1"/>
        <default class="world"><geom contype="0" conaffinity="1"/></default>
      </default>
      <asset>
        <hfield name="hills" nrow="{rows}" ncol="{cols}"
                size="{(cols - 1) * cell / 2} {(rows - 1) * cell / 2} {relief} 1"/>
      </asset>
      <worldbody>
        <frame childclass="world">
          <geom type="hfield" hfield="hills" pos="{cols * cell / 2} {rows * cell / 2} {low}"/>
          {"".join(_boulder(landscape, row, col) for row, col in np.argwhere(landscape.boulders))}
        </frame>
        <body name="rover">
          <freejoint/>
          <geom type="box" pos="0 0 0.05" size="0.35 0.2 0.08" mass="{MASS_KG - 4 * WHEEL_KG - AXLE_KG}"/>
          <body pos="{WHEELBASE_M / 2} 0 0">
            <joint axis="1 0 0" range="-15 15" damping="2"/>
            <geom type="capsule" fromto="0 -0.2 0 0 0.2 0" size="0.03" mass="{AXLE_KG}"/>
            {_wheel(0, rig.steered)}{_wheel(1, rig.steered)}
          </body>
          <frame pos="{-WHEELBASE_M / 2} 0 0">{_wheel(2, rig.steered)}{_wheel(3, rig.steered)}</frame>
        </body>
      </worldbody>
      <actuator>
        {"".join(f'<velocity joint="{w}" kv="10" {limit}/>' for w in wheels)}
        {"".join(f'<position joint="{p}" kp="100" kv="5" {limit}/>' for p in pivots)}
      </actuator>
      <sensor>
        {"".join(f'<jointactuatorfrc joint="{joint}"/>' for joint in wheels + pivots)}
        {"".join(f'<jointvel joint="{joint}"/>' for joint in wheels + pivots)}
      </sensor>
    </mujoco>""")
    # MuJoCo's first row is the southern one.
    model.hfield_data[:] = ((heights[::-1] - low) / relief).ravel()
    return model


class Rover:
    """A running simulation. The rover starts at rest, on its wheels."""

    def __init__(self, landscape: Landscape, rig: Rig, at: Floats, heading_rad: float) -> None:
        self._steered = rig.steered
        self._model = build(landscape, rig)
        self._data = mujoco.MjData(self._model)
        self._boulders = range(1, 1 + int(landscape.boulders.sum()))
        mujoco.mj_forward(self._model, self._data)

        step = np.array([math.cos(heading_rad), math.sin(heading_rad)]) * WHEELBASE_M / 2
        ahead, left = (self._chord(at, half) for half in (step, np.array([-step[1], step[0]])))
        up = np.cross(ahead, left)
        up /= np.linalg.norm(up)
        self._data.qpos[:3] = np.append(at, self.ground_m(at)) + up * (WHEEL_RADIUS_M + 0.02)
        mujoco.mju_mat2Quat(self._data.qpos[3:7], np.column_stack([ahead, np.cross(up, ahead), up]).ravel())
        self.run(0.0, 0.0, 0.5)

    def _chord(self, at: Floats, half: Floats) -> Floats:
        chord = np.append(2 * half, self.ground_m(at + half) - self.ground_m(at - half))
        return np.asarray(chord / np.linalg.norm(chord))

    def ground_m(self, at: Floats) -> float:
        """The height of MuJoCo's ground at an x and y."""
        sky = self._model.geom_pos[0, 2] + self._model.hfield_size[0, 2] + 1
        return float(
            sky - mujoco.mj_rayHfield(self._model, self._data, 0, np.append(at, sky), np.array([0, 0, -1.0]))
        )

    def run(self, speed_mps: float, turn_radps: float, duration_s: float) -> tuple[Floats, Floats]:
        """Hold a command. Gives the motors' torques and speeds at each time step, the wheels first."""
        model, data = self._model, self._data
        ahead, left = speed_mps - turn_radps * WHEELS_M[:, 1], turn_radps * WHEELS_M[:, 0]
        if self._steered:
            sense = np.where(ahead < 0, -1, 1)
            data.ctrl[:4] = sense * np.hypot(ahead, left) / WHEEL_RADIUS_M
            data.ctrl[4:] = np.arctan2(sense * left, sense * ahead)
        else:
            data.ctrl[:] = ahead / WHEEL_RADIUS_M
        sensors = data.sensordata
        readings = np.empty((round(duration_s / model.opt.timestep), len(sensors)))
        for row in readings:
            mujoco.mj_step(model, data)
            row[:] = sensors
        return readings[:, : model.nu], readings[:, model.nu :]

    @property
    def position(self) -> Floats:
        """The x, y and z of the centre of mass."""
        return np.array(self._data.subtree_com[1])

    @property
    def heading_rad(self) -> float:
        """Anticlockwise from the east."""
        return math.atan2(self._data.xmat[1, 3], self._data.xmat[1, 0])

    @property
    def tilt_deg(self) -> float:
        """The lean from upright, in any direction."""
        return math.degrees(math.acos(min(1.0, self._data.xmat[1, 8])))

    @property
    def kinetic_j(self) -> float:
        """The energy of all motion, with the spin of the wheels and the motors."""
        mujoco.mj_energyVel(self._model, self._data)
        return float(self._data.energy[1])

    @property
    def touches_boulder(self) -> bool:
        """Whether any part is against a boulder."""
        return any(geom in self._boulders for geom in self._data.contact.geom.ravel().tolist())
