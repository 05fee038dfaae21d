// The little of WebGL that the page needs.

/**
 * Half floats are blended between texels, and all else is not.
 * @param {WebGL2RenderingContext} gl @param {number} format @param {number} width @param {number} height
 * @param {Float32Array | Uint8Array} data
 * @returns {WebGLTexture}
 */
export function texture(gl, format, width, height, data) {
  const made = gl.createTexture();
  const layout = { [gl.R32F]: gl.RED, [gl.R8]: gl.RED, [gl.RGBA8UI]: gl.RGBA_INTEGER }[format] ?? gl.RGBA;
  const kind = data instanceof Float32Array ? gl.FLOAT : gl.UNSIGNED_BYTE;
  gl.bindTexture(gl.TEXTURE_2D, made);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  gl.texImage2D(gl.TEXTURE_2D, 0, format, width, height, 0, layout, kind, data);
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) {
    gl.texParameteri(gl.TEXTURE_2D, filter, format === gl.RGBA16F ? gl.LINEAR : gl.NEAREST);
  }
  for (const wrap of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, wrap, gl.CLAMP_TO_EDGE);
  return made;
}

export class Program {
  /** @type {Map<string, {place: WebGLUniformLocation | null, unit: number}>} */
  #uniforms = new Map();
  #gl;

  /** @param {WebGL2RenderingContext} gl @param {string} vertex @param {string} fragment */
  constructor(gl, vertex, fragment) {
    const program = gl.createProgram();
    let log = "";
    for (const [kind, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, vertex],
      [gl.FRAGMENT_SHADER, fragment],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(kind));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      log += gl.getShaderInfoLog(shader);
    }
    gl.linkProgram(program);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      throw new Error(`this browser's WebGL cannot draw the ground: ${log || gl.getProgramInfoLog(program)}`);
    }
    gl.useProgram(program);
    this.#gl = gl;
    let units = 0;
    for (let index = 0; index < gl.getProgramParameter(program, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(program, index));
      const isSampler = type === gl.SAMPLER_2D || type === gl.UNSIGNED_INT_SAMPLER_2D;
      this.#uniforms.set(name, { place: gl.getUniformLocation(program, name), unit: isSampler ? units++ : -1 });
    }
  }

  /** Numbers and flags all go in as floats. @param {Record<string, number | boolean | number[] | object>} values */
  set(values) {
    const gl = this.#gl;
    for (const [name, value] of Object.entries(values)) {
      const { place = null, unit = -1 } = this.#uniforms.get(name) ?? {};
      if (unit >= 0) {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D, value);
        gl.uniform1i(place, unit);
      } else if (value instanceof Float32Array) {
        gl.uniformMatrix4fv(place, false, value);
      } else if (Array.isArray(value)) {
        [gl.uniform2fv, gl.uniform3fv, gl.uniform4fv][value.length - 2].call(gl, place, value);
      } else {
        gl.uniform1f(place, Number(value));
      }
    }
  }
}
