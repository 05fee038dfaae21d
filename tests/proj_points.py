"""Prints, for each EPSG code in the arguments, where PROJ puts some points of its area, and its well-known texts.

It is the reference of the tests in `src/terrain/crs/proj/with_gdal.rs`, and writes one JSON object a line.
"""

import json
import math
import sys

from osgeo import gdal, osr

SHARES = (0.5, 0.02, 0.18, 0.34, 0.66, 0.82, 0.98)
FORMATS = ("WKT1", "WKT2_2019", "WKT1_ESRI")


def system(code: int) -> osr.SpatialReference:
    """The system of a code, with its axes in the order of a raster's."""
    found = osr.SpatialReference()
    found.ImportFromEPSG(code)
    found.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    return found


def spread(area: osr.AreaOfUse) -> list[tuple[float, float]]:
    """Longitudes and latitudes all over an area; the first is its middle."""
    west, south = area.west_lon_degree, area.south_lat_degree
    width, height = (area.east_lon_degree - west) % 360 or 360, area.north_lat_degree - south
    return [((west + a * width + 180) % 360 - 180, south + b * height) for a in SHARES for b in SHARES]


def texts(own: osr.SpatialReference) -> list[str]:
    """The forms of well-known text that can hold a system."""
    return [text for name in FORMATS if (text := own.ExportToWkt([f"FORMAT={name}"]))]


def main() -> None:
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    gdal.SetConfigOption("OSR_USE_NON_DEPRECATED", "NO")
    wgs_84, shifts = system(4326), {}
    for code in map(int, sys.argv[1:]):
        own = system(code)
        if not (own.IsProjected() or own.IsGeographic()) or not (area := own.GetAreaOfUse()):
            continue
        # These frames are within a metre of WGS 84, but PROJ may go between the two by way of a local datum.
        if own.GetName().startswith("ITRF"):
            continue
        own.StripVertical()
        datum = own.CloneGeogCS().ExportToWkt(["FORMAT=WKT2"])
        if datum not in shifts:
            base = own.CloneGeogCS()
            shifts[datum] = base, osr.CoordinateTransformation(wgs_84, base)
        (base, shift), degrees = shifts[datum], spread(area)
        shifted = shift.TransformPoints(degrees)
        placed = osr.CoordinateTransformation(base, own).TransformPoints(shifted)
        # Outside the regions for which it knows a shift, PROJ leaves a latitude as it is.
        unit = math.degrees(base.GetAngularUnits())
        moved = [abs(new[1] * unit - old[1]) > 1e-11 for old, new in zip(degrees, shifted, strict=True)]
        points = [
            [old, new[:2]]
            for old, new, is_moved in zip(degrees, placed, moved, strict=True)
            if math.isfinite(new[0]) and (is_moved or not moved[0])
        ]
        print(json.dumps({"code": code, "texts": texts(own), "points": points}))


main()
