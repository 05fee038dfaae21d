// The ground's shaders. A tile's vertices have no attributes: each finds its sample from its number.

import {
  CLOSED,
  channels,
  NO_GROUND,
  NO_VALUE,
  OBSTACLE,
  OPEN,
  RAMPS,
  STEEP,
  STEEPEST_DEG,
  UNSEEN,
} from "../palette.js";

/** @param {string} colour @returns {string} */
const vec3 = (colour) => `vec3(${channels(colour).map((channel) => (channel / 255).toFixed(4))})`;
/** @param {keyof typeof RAMPS} name @returns {string} */
const row = (name) => ((Object.keys(RAMPS).indexOf(name) + 0.5) / Object.keys(RAMPS).length).toFixed(4);

const SHARED = `#version 300 es
precision highp float;
uniform vec2 first;   // the tile's first cell
uniform vec2 cells;   // the map's columns and rows
uniform float step_cells, tile_cells;
`;

export const VERTEX = `${SHARED}
uniform mat4 matrix;
uniform vec4 box;
uniform float stride, base_m, skirt_m;
uniform highp sampler2D heights;
out vec3 at;          // cells from the first, and height
out float below_m;
out float depth_m;

void main() {
  // Around the squares lie a ring for the map's outer half cell, and a skirt that hides cracks.
  int side = int(tile_cells / stride) + 5;
  ivec2 vertex = ivec2(gl_VertexID % side, gl_VertexID / side);
  vec2 index = clamp(vec2(vertex - 2) * stride, -1.0, tile_cells + 1.0);
  vec2 gridPoint = clamp(first + index * step_cells, box.xy, box.zw);
  float height = texelFetch(heights, ivec2(clamp(index, 0.0, tile_cells)) + 1, 0).r;
  below_m = 0.0;
  if (min(vertex.x, vertex.y) == 0 || max(vertex.x, vertex.y) == side - 1) {
    bool is_edge = min(gridPoint.x, gridPoint.y) < 0.0 || gridPoint.x > cells.x - 1.0 || gridPoint.y > cells.y - 1.0;
    below_m = is_edge ? height + base_m : 0.0;
    height -= is_edge ? below_m : skirt_m;
  }
  at = vec3(gridPoint - first, height);
  gl_Position = matrix * vec4(gridPoint, height, 1.0);
  depth_m = gl_Position.w;
}`;

export const FRAGMENT = `${SHARED}
uniform sampler2D ramps, shape, cover, levels, unseenMask;
uniform highp usampler2D layers;
uniform vec4 unseen_box;
uniform vec2 haze_m;
uniform float base, is_dear_when_low, field, progress, keeps, has_unseen, is_grid, shows_steep, shows_edges;
uniform float relief_m, lowest_m, contour_m, shading;
in vec3 at;
in float below_m;
in float depth_m;
out vec4 pixel;

const vec3 INK = vec3(0.11, 0.13, 0.16);
const vec2 MOVES[16] = vec2[](
  vec2(0, -1), vec2(1, -1), vec2(1, 0), vec2(1, 1), vec2(0, 1), vec2(-1, 1), vec2(-1, 0), vec2(-1, -1),
  vec2(1, -2), vec2(2, -1), vec2(2, 1), vec2(1, 2), vec2(-1, 2), vec2(-2, 1), vec2(-2, -1), vec2(-1, -2));

vec3 ramp(float row, float share) {
  return textureLod(ramps, vec2(mix(0.002, 0.998, clamp(share, 0.0, 1.0)), row), 0.0).rgb;
}

// How much of a pixel is covered by lines at the whole numbers of a value that changes so much in a pixel.
float lines(float value, float change, float width_px) {
  return clamp(0.5 + 0.5 * width_px - abs(fract(value + 0.5) - 0.5) / max(change, 1e-9), 0.0, 1.0);
}

// Each move is drawn as far as its cell's side, so one that is allowed one way only is half a line.
float moves(uint bits, vec2 offset, float cell_px) {
  float nearest = length(offset) - 1.2 / cell_px;
  for (int move = 0; move < 16; move++) {
    if ((bits >> move & 1u) == 0u) continue;
    vec2 end = MOVES[move] * (move < 8 ? 0.5 : 0.15);
    nearest = min(nearest, length(offset - end * clamp(dot(offset, end) / dot(end, end), 0.0, 1.0)));
  }
  return bits == 0u ? 0.0 : clamp(1.0 - nearest * cell_px, 0.0, 1.0);
}

void main() {
  vec2 index = at.xy / step_cells + 1.0;
  vec2 change = max(vec2(length(vec2(dFdx(at.x), dFdy(at.x))), length(vec2(dFdx(at.y), dFdy(at.y)))), 1e-6);
  float cell_px = 1.0 / sqrt(change.x * change.y);
  float rise_m = length(vec2(dFdx(at.z), dFdy(at.z)));
  ivec2 nearest = ivec2(index + 0.5);
  vec4 form = texture(shape, (index + 0.5) / (tile_cells + 3.0));
  uvec4 layer = texelFetch(layers, nearest, 0);
  vec2 gridPoint = first + at.xy;

  vec3 colour = relief_m > 0.0 ? ramp(${row("height")}, at.z / relief_m) : ${vec3(OPEN)};
  if (base == 1.0) colour = ramp(${row("slope")}, form.z / ${STEEPEST_DEG}.0);
  if (base == 2.0) {
    vec4 surface = texelFetch(cover, nearest, 0);
    colour = mix(mix(colour, ${vec3(OPEN)}, 0.45), surface.rgb, surface.a);
  }
  if (base > 2.0) {
    float level = 255.0 * texelFetch(levels, nearest, 0)[int(base) - 3], share = (level - 1.0) / 254.0;
    colour = level < 0.5 ? ${vec3(NO_VALUE)} : ramp(${row("dearness")}, mix(share, 1.0 - share, is_dear_when_low));
  }

  float value = float(layer.g) / 255.0;
  if (field == 1.0) {
    vec3 grey = vec3(0.45 + 0.45 * dot(colour, vec3(0.3, 0.55, 0.15)));
    colour = layer.g > 0u ? mix(ramp(${row("stamina")}, value), vec3(1), 0.25) : mix(colour, grey, 0.8);
  } else if (field == 2.0 && layer.g > 0u && value <= progress) {
    colour = mix(colour, ramp(${row("search")}, value), 0.8);
    if (progress < 1.0) colour = mix(colour, vec3(1, 0.93, 0.4), smoothstep(0.03, 0.0, progress - value));
  }

  // Hatching tells these apart without their colours.
  float rising = step(0.55, fract((gl_FragCoord.x - gl_FragCoord.y) / 7.0));
  float falling = step(0.65, fract((gl_FragCoord.x + gl_FragCoord.y) / 7.0));
  if (layer.r == 1u) colour = mix(colour, ${vec3(STEEP)}, shows_steep * (0.08 + 0.72 * rising));
  if (layer.r == 2u) colour = mix(colour, ${vec3(CLOSED)}, shows_steep * 0.32 * falling);
  if (layer.r == 4u) colour = ${vec3(OBSTACLE)} * (1.0 + 0.35 * max(rising, falling));
  bool is_hole = texelFetch(shape, nearest, 0).a == 0.0;
  if (is_hole) colour = ${vec3(NO_GROUND)};

  if (!is_hole) {
    // Light comes from the north-west, as on a printed map. Level ground keeps its colour.
    vec3 normal = normalize(vec3(-form.xy * shading * (base == 1.0 || base > 2.0 || field > 0.0 ? 0.5 : 1.0), 1.0));
    float light = dot(normal, vec3(-0.52, 0.52, 0.68)) - 0.68;
    colour = light > 0.0 ? mix(colour, vec3(1, 0.99, 0.94), 0.9 * light)
                         : colour * mix(vec3(1), vec3(0.36, 0.42, 0.54), 1.0 - exp(1.25 * light));
  }
  if (contour_m > 0.0 && rise_m > 0.0 && !is_hole) {
    float level = (at.z + lowest_m) / contour_m, rate = rise_m / contour_m;
    float minor = 0.16 * lines(level, rate, 0.9) * smoothstep(0.3, 0.1, rate);
    float major = 0.28 * lines(level / 5.0, rate / 5.0, 1.1) * smoothstep(1.2, 0.4, rate);
    colour = mix(colour, vec3(0.25, 0.2, 0.12), max(minor, major) * step(1e-4, rate));
  }
  float grid = max(lines(at.x + 0.5, change.x, 1.0), lines(at.y + 0.5, change.y, 1.0));
  colour = mix(colour, INK, grid * (is_grid > 0.0 ? 0.16 * smoothstep(4.0, 12.0, cell_px) : 0.06 * smoothstep(20.0, 50.0, cell_px)));
  if (shows_edges > 0.0 && step_cells == 1.0 && cell_px > 9.0) {
    float edge = moves(layer.b | layer.a << 8, index - vec2(nearest), cell_px);
    colour = mix(colour, vec3(0.05, 0.2, 0.42), 0.7 * edge * smoothstep(9.0, 16.0, cell_px));
  }
  if (has_unseen > 0.0) {
    vec2 share = (gridPoint - unseen_box.xy) / (unseen_box.zw - unseen_box.xy);
    bool is_seen = share == clamp(share, 0.0, 1.0) && textureLod(unseenMask, share, 0.0).r <= progress * 0.997;
    if (keeps == (is_seen ? 2.0 : 1.0)) discard;
    if (!is_seen) colour = mix(colour, ${vec3(UNSEEN)}, keeps == 2.0 ? 0.4 : 0.62);
  }
  if (below_m > 0.0) {
    bool faces_east = change.x < change.y;
    colour = mix(vec3(0.45, 0.4, 0.34), vec3(0.3, 0.27, 0.25), min(1.0, below_m / (relief_m + 1e-3))) * (faces_east ? 0.82 : 1.0);
  }
  pixel = vec4(mix(colour, vec3(0.86, 0.9, 0.94), 0.55 * smoothstep(haze_m.x, haze_m.y, depth_m)), 1);
}`;
