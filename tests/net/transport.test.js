import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectAhead, httpFetch } from '../../src/net/transport.ts';
import { onPath } from '../real/support.js';
import { newUser, tempFolder } from '../support/cli.js';
import { until } from '../support/until.js';
import { startAnthropic } from '../vendors/anthropic.js';
import { sendJson, startLoopback } from '../vendors/loopback.js';
import { reminderChain } from '../vendors/scripts.js';

describe('the transport', () => {
  test('a connection opened ahead is the one that the next requests use', async () => {
    const server = await startLoopback((_, response) => response.end('ok'));
    await Promise.all([connectAhead(server.url), connectAhead(server.url)]);
    await until(() => server.connections() === 1);
    for (const _ of [1, 2]) expect(await (await httpFetch(server.url)).text()).toBe('ok');
    await connectAhead(server.url);
    await httpFetch(server.url);
    expect(server.connections()).toBe(1);
  });

  test('a kept connection that the server drops is replaced without an error', async () => {
    let requests = 0;
    const server = await startLoopback((request, response, body) =>
      ++requests === 2 ? request.socket.destroy() : response.end(body),
    );
    for (const body of ['one', 'two'])
      expect(await (await httpFetch(server.url, { method: 'POST', body })).text()).toBe(body);
  });

  test('a redirect to another origin carries no key', async () => {
    const other = await startLoopback((request, response) => sendJson(response, 200, request.headers));
    const first = await startLoopback((_, response) => response.writeHead(302, { location: other.url }).end());
    const seen = await (
      await httpFetch(first.url, { headers: { Authorization: 'secret', 'X-Api-Key': 'secret', Range: 'bytes=5-' } })
    ).json();
    expect(seen.range).toBe('bytes=5-');
    expect(JSON.stringify(seen)).not.toContain('secret');
  });

  test('an abort ends a body that has stalled, with its reason', async () => {
    const server = await startLoopback((_, response) => response.write('begun'));
    const cancel = new AbortController();
    const reading = (await httpFetch(server.url, { signal: cancel.signal })).text();
    cancel.abort(new Error('enough'));
    await expect(reading).rejects.toThrow('enough');
  });

  test('one connection serves a whole turn', async () => {
    const vendor = await startAnthropic(reminderChain);
    await newUser(vendor.env).run(['ask', 'remind me']);
    expect([vendor.requests.length, vendor.connections()]).toEqual([4, 1]);
  });
});

describe.skipIf(!onPath('openssl'))('behind a company proxy (needs openssl to make a certificate)', () => {
  const tunnel = (socket, port) =>
    socket
      .on('error', () => {})
      .pipe(connect(port, '127.0.0.1').on('error', () => {}))
      .pipe(socket);

  /** The emulator behind TLS with a certificate of its own, and a proxy that tunnels to it and nowhere else. */
  async function setUp() {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(tempFolder(), name));
    const options =
      'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...options.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });

    const vendor = await startAnthropic(reminderChain);
    const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
      tunnel(socket, vendor.server.address().port),
    );
    await new Promise((listening) => secure.listen(0, '127.0.0.1', listening));
    onTestFinished(() => void secure.close());
    const { port } = secure.address();

    const proxy = await startLoopback(() => {});
    proxy.server.on('connect', (_, socket) => socket.write('HTTP/1.1 200 OK\r\n\r\n') && tunnel(socket, port));
    const env = {
      ...vendor.env,
      ANTHROPIC_BASE_URL: `https://127.0.0.1:${port}`,
      HTTPS_PROXY: proxy.url,
      NODE_EXTRA_CA_CERTS: cert,
    };
    return { proxy, ask: (extra) => newUser({ ...env, ...extra }).run(['ask', 'remind me']) };
  }

  test('HTTPS_PROXY carries a turn in one tunnel, NO_PROXY goes round it, and an extra authority is needed', async () => {
    const { proxy, ask } = await setUp();
    expect((await ask()).stdout).toMatch('Listo');
    expect(proxy.connections()).toBe(1);
    expect((await ask({ NO_PROXY: 'example.org,127.0.0.1' })).stdout).toMatch('Listo');
    expect(proxy.connections()).toBe(1);
    expect(await ask({ NODE_EXTRA_CA_CERTS: undefined })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
  });
});
