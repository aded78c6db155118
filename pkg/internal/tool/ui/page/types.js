// What the server sends and takes. The Go types of the same names say what each field means.

/** @typedef {[number, number]} Lines */

/**
 * @typedef {object} Source
 * @property {string} id
 * @property {string} name
 * @property {string} type
 * @property {boolean} [list]
 * @property {boolean} [event]
 * @property {number} share
 * @property {string} [example]
 * @property {string} [value]
 * @property {boolean} [inEvent]
 * @property {Source[]} [members]
 */

/**
 * @typedef {object} Target
 * @property {string} id
 * @property {string} name
 * @property {"value" | "object" | "each" | "list"} kind
 * @property {string} [expression]
 * @property {string} [each]
 * @property {string} [if]
 * @property {string[]} [reads]
 * @property {Lines} lines
 * @property {boolean} [wanted]
 * @property {boolean} [locked]
 * @property {boolean} [named]
 * @property {Target[]} [members]
 * @property {string} [value]
 * @property {string} [failure]
 */

/** @typedef {{key: string, help: string, text: string, reads?: string[], lines: Lines}} Clause */
/** @typedef {{source: Source | null, target: Target, clauses: Clause[], passes: boolean}} Picture */
/** @typedef {{message: string, fault: boolean, line: number, before: string, target?: string}} Problem */
/** @typedef {{place: string, message: string, event: string, line: number, target?: string}} Rejection */
/** @typedef {{field: string, target?: string, want: string, got: string, note?: string}} Difference */
/** @typedef {{index: number, count: number, place: string, output: string, rejection?: string}} ChosenEvent */
/** @typedef {"input" | "output"} SectionName */
/** @typedef {{written: Record<string, string>, flags: Record<string, string>}} Section */

/**
 * @typedef {object} Preview
 * @property {string} format
 * @property {string} output
 * @property {boolean} cut
 * @property {boolean} binary
 * @property {string} size
 * @property {number} written
 * @property {number} filtered
 * @property {number} rejected
 * @property {Rejection[] | null} rejections
 * @property {string} [failure]
 * @property {ChosenEvent} event
 * @property {Difference[] | null} differences
 */

/**
 * @typedef {object} Side
 * @property {string} name
 * @property {string} [format]
 * @property {boolean} partial
 * @property {string[] | null} parts
 * @property {"table" | "sheet"} [partOption]
 * @property {string} [problem]
 */

/**
 * @typedef {object} MappingFile
 * @property {string} name
 * @property {boolean} exists
 * @property {boolean} unsaved
 * @property {boolean} readOnly
 * @property {boolean} foreign
 * @property {boolean} changedOnDisk
 */

/**
 * @typedef {object} View
 * @property {string} [refusal]
 * @property {string} [notice]
 * @property {string} [chosen]
 * @property {number} revision
 * @property {string} text
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {MappingFile} file
 * @property {string} command
 * @property {Side | null} source
 * @property {Side | null} example
 * @property {Record<SectionName, Section>} options
 * @property {string[]} steps
 * @property {number} step
 * @property {Picture} picture
 * @property {Problem[] | null} problems
 * @property {Preview | null} preview
 * @property {boolean} stale
 * @property {boolean} pictureStale
 */

/**
 * @typedef {object} Command
 * @property {string} do
 * @property {string} [burst]
 * @property {string} [target]
 * @property {string[]} [sources]
 * @property {"join" | "replace" | "inside"} [manner]
 * @property {string} [kind]
 * @property {SectionName} [section]
 * @property {string} [key]
 * @property {string} [name]
 * @property {string} [text]
 * @property {number} [index]
 */

/** @typedef {{name: string, help: string, default: string, values: string[] | null, choice: boolean}} Option */

/**
 * @typedef {object} Catalog
 * @property {{name: string, params: string, help: string}[]} functions
 * @property {string[]} variables
 * @property {Record<SectionName, {common: Option[], byFormat: Record<string, Option[]>}>} sections
 */

export {};
