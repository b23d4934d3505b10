import type { JsonObject } from '../../core/messages.ts';

export interface Row {
  /** As a person would find it: "row 12", "line 3" or "record 7". */
  place: string;
  values: JsonObject;
}

/** The records of one file or sheet, before anyone knows what they mean. */
export interface Table {
  file: string;
  rows: Row[];
  /** What a JSON file holds beside its records. */
  envelope?: JsonObject;
}

export interface Remark {
  file: string;
  place?: string;
  cause: string;
}

/** What an import has to tell the user. */
export interface Report {
  files: { file: string; format: string; records: number; columns?: Record<string, string | null> }[];
  skipped: Remark[];
  warnings: Remark[];
}

export const remarkText = ({ file, place, cause }: Remark): string => `${file}${place ? `, ${place}` : ''}: ${cause}.`;
