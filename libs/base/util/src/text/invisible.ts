// For code under review, where a character that takes no room can change what it does.

/**
 * Control and format characters, odd spaces, and whatever else is drawn as nothing. A joiner or a selector is left alone
 * where it is part of an emoji. The group makes `split` keep each one.
 */
export const INVISIBLE =
  /((?![\t ])(?!(?<=\p{Extended_Pictographic})\uFE0F)(?!(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D\p{Extended_Pictographic})[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/gu;

export const codePointName = (character: string): string =>
  `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;

/** For one line of code, or a path. Unlike `visible`, it drops nothing. */
export const spelledInFull = (line: string): string => line.replace(INVISIBLE, (character) => `⟨${codePointName(character)}⟩`);
