const words = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Keywords that the comparison reads. */
export const COMPARED = words(`type enum const nullable format pattern minLength maxLength contentEncoding contentMediaType
  minimum maximum exclusiveMinimum exclusiveMaximum multipleOf items prefixItems additionalItems unevaluatedItems minItems maxItems
  uniqueItems contains minContains maxContains properties patternProperties additionalProperties unevaluatedProperties required
  propertyNames minProperties maxProperties dependencies dependentRequired dependentSchemas if then else not allOf anyOf oneOf
  discriminator readOnly writeOnly default deprecated $ref`);

/** Keywords that do not bear on a value: the standard's own, and those of common editors and generators. */
const INERT = words(`$schema $id id $anchor $comment $defs definitions title description summary example examples externalDocs
  name version author license tags category group order propertyOrder defaultProperties defaultSnippets enumNames meta:enum
  tsType tsEnumNames javaType errorMessage errorMessages doNotSuggest allowComments allowTrailingCommas scope cli aliases alias
  hidden visible outputCapture presets examplesFile $default`);

export const isInert = (key: string): boolean =>
  INERT.has(key) || /^x-|^_|(Descriptions?|Message|Labels?)$|^(markdown|ui:|\/\/)/.test(key);

export const isUnderstood = (key: string): boolean => COMPARED.has(key) || isInert(key);

export const TYPE_NAMES = words('null boolean integer number string array object');
