// `.s` files belong to every architecture, so only their text tells whether they are ours.

const SHARED_EXTENSION = /\.(s|asm|inc)$/i;

const MARKERS = [
  /^[ \t]*\.(amdgcn|amdhsa|amdgpu|hsa_code_object)_/im,
  /^[ \t]*s_(endpgm|waitcnt|wait_[a-z]+cnt|nop[ \t]+\d)/im,
  /^[ \t]*(s|v|ds|buffer|flat|global|scratch)_\w+[ \t]+[vsa](\d+,|\[)/im,
  /file format elf64-amdgpu/,
];

/** Generated kernels can start with thousands of lines of metadata and symbols. */
export const LINES_READ = 10_000;

export function hasSharedExtension(path: string): boolean {
  return SHARED_EXTENSION.test(path);
}

export function isAmdgpu(text: string): boolean {
  return MARKERS.some((marker) => marker.test(text));
}
