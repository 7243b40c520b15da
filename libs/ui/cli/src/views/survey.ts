import type { Survey } from '@oguard/model';
import { counted } from '@oguard/util';

const SHOWN_SPOTS = 10;

/** Outside a repository. */
export const NO_SURVEY: Survey = { blind_spots: [], tried: [], untried: [] };

export function surveyLines({ blind_spots: spots, tried, untried }: Survey): string[] {
  const all = tried.length + untried.length;
  const commands = counted(all, 'command');
  const attempt = untried.length > 0 ? `Tried ${tried.length} of ${commands} (--format json says why)` : `Tried ${commands}`;
  const found = spots.length > 0 ? `${counted(spots.length, 'blind spot')}:` : 'no blind spot.';
  const rest = spots.length - SHOWN_SPOTS;
  return [
    all > 0 ? `${attempt}, and found ${found}` : `Found ${found}`,
    ...spots.slice(0, SHOWN_SPOTS).map(({ message, next_action }) => `- ${message}\n  next: ${next_action}`),
    ...(rest > 0 ? [`- and ${rest} more, which --format json lists`] : []),
  ];
}
