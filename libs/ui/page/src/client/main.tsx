import { render } from 'preact';
import type { PageData } from '../snapshot.ts';
import { App } from './app.tsx';
import { Locked } from './locked.tsx';

const data = JSON.parse(document.getElementById('data')!.textContent) as PageData;

render(data.snapshot ? <App {...data} snapshot={data.snapshot} /> : <Locked />, document.getElementById('page')!);
