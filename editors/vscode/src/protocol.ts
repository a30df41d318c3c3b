// The server's own requests. docs/editors.md describes them.

export interface Status {
  /** A target id, or null if neither the file nor a setting names one. */
  target: string | null;
  waveSize: number | null;
  /** Whether the target is the one for files that name none. */
  isDefault: boolean;
  processors: string[];
}

export interface Expansion {
  name: string;
  text: string;
}

/** The registers live at one line, which counts from 0. */
export interface Sample {
  line: number;
  vgprs: number;
  agprs: number;
  sgprs: number;
  /** What VGPRs and AGPRs take of the register file, which is what the steps measure. */
  vector: number;
}

/** The most VGPRs with which so many waves fit. */
export interface Step {
  vgprs: number;
  waves: number;
}

export interface Pressure {
  function: string;
  summary: string;
  peak: Sample;
  samples: Sample[];
  steps: Step[];
}

/** The results of the requests that take a position. */
export interface Answers {
  expand: Expansion | null;
  pressure: Pressure | null;
  status: Status | null;
}
