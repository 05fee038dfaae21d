"""The energy meter. It sees the motors' torque and speed, and nothing of the terrain or of Hillwise."""

from dataclasses import dataclass

import numpy as np
from landscape import Floats
from rover import DRAG_NM, DRAG_NMS, WHEEL_RADIUS_M

WINDING_W_PER_NM2 = 0.3


@dataclass
class Meter:
    """Each motor draws `torque * speed + WINDING_W_PER_NM2 * torque**2`, but never less than 0."""

    battery_j: float = 0.0
    #: The part of it that motors drew while others braked, and that one shared shaft would have saved.
    opposed_j: float = 0.0
    #: The motors' work on the wheels, less the wheels' work on the motors.
    shaft_j: float = 0.0
    #: The part of that work that the rolling loss took.
    drag_j: float = 0.0
    #: How far the mean wheel's rim has turned.
    rim_m: float = 0.0

    def add(self, torque_nm: Floats, speed_radps: Floats, time_step_s: float) -> None:
        """Count readings with a row for each time step and a column for each motor, the wheels first."""
        shaft_w, spin = torque_nm * speed_radps, np.abs(speed_radps[:, :4])
        motor_w = shaft_w + WINDING_W_PER_NM2 * torque_nm**2
        battery_w = np.maximum(motor_w, 0).sum(axis=1)
        self.battery_j += float(battery_w.sum()) * time_step_s
        self.opposed_j += float((battery_w - np.maximum(motor_w.sum(axis=1), 0)).sum()) * time_step_s
        self.shaft_j += float(shaft_w.sum()) * time_step_s
        self.drag_j += float((DRAG_NM * spin + DRAG_NMS * spin**2).sum()) * time_step_s
        self.rim_m += float(spin.mean(axis=1).sum()) * WHEEL_RADIUS_M * time_step_s
