import { join } from 'node:path';
import Sqlite from 'libsql';

/** Multiplies the one turn that the command really stored in `home`, into more turns or more conversations. */
export function multiplyHistory(home, { turns = 1, conversations = 1 }) {
  const database = new Sqlite(join(home, 'vuelta.db'));
  const { id, last } = database.prepare('SELECT conversation AS id, max(id) AS last FROM events').get();
  const copyTurn = database.prepare(
    `INSERT INTO events (conversation, type, json) SELECT ?, type, replace(json, 'toolu_', ?) FROM events
     WHERE id <= ? AND type != 'setup' ORDER BY id`,
  );
  const copyConversation = database.prepare(
    'INSERT INTO conversations SELECT ?, title, agent, model, turns, updated_at, ?, NULL FROM conversations WHERE id = ?',
  );
  database.transaction(() => {
    for (let n = 1; n < turns; n++) copyTurn.run([id, `toolu_${n}_`, last]);
    for (let n = 1; n < conversations; n++) {
      copyConversation.run([`copy${n}`, -n, id]);
      copyTurn.run([`copy${n}`, 'toolu_', last]);
    }
  })();
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)');
  database.close();
  return id;
}
