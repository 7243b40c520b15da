// The same as the plugin, and it records what each file executes.
import { attach } from '../inside/attach.ts';
import { Recorder } from '../inside/recorder.ts';

attach(new Recorder());
