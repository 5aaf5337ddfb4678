-- A database as hominem 0.1.0 left it, after its jobs ran against the stand-in.
-- Every comment and name is model-written. Never edit this file.
BEGIN TRANSACTION;
CREATE TABLE "_sqlite_migrations" (
   "id" INTEGER PRIMARY KEY,
   "migration_set" TEXT,
   "name" TEXT,
   "applied_at" TEXT
);
INSERT INTO "_sqlite_migrations" VALUES(1,'hominem','first_tables','2027-01-02 14:59:21.171825+00:00');
CREATE TABLE comments (
            id TEXT PRIMARY KEY, body TEXT, parent TEXT, submission TEXT, subreddit TEXT,
            author TEXT, created REAL, edited REAL, notice INTEGER, removed INTEGER,
            approved INTEGER, label TEXT,
            stored REAL,                -- when its text last came in
            look_again REAL,            -- when to ask Reddit whether it changed
            listed INTEGER DEFAULT 0,   -- seen in the comment listing, not just as a parent
            due INTEGER DEFAULT 0,      -- awaiting a decision
            decided REAL, attack REAL, risk REAL, spans TEXT, heat TEXT, action TEXT, why TEXT,
            model TEXT,                 -- the id of the weights that scored it
            mark TEXT, marked REAL      -- what a person said of it in `review`, and when
        );
INSERT INTO "comments" VALUES('calm','The ferry timetable changed last spring, which may explain the drop in traffic.',NULL,'post','changemyview','user_calm',1760000000.0,0.0,0,0,0,NULL,1760000005.0,1760086718.0,1,0,1760000005.0,2.03348098318595647609e-04,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('trial','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs.',NULL,'post','changemyview','user_trial',1760000000.0,0.0,0,0,0,NULL,1760000005.0,1760086718.0,1,0,1760000005.0,9.99765943404363310875e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":0.9999,"types":["idiot_insult"],"words":[[30,39,0.0051],[40,43,0.2543],[44,47,0.1779],[48,49,0.222],[50,58,0.1335],[59,64,0.2071]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('ferry4','Ferry 4 runs.',NULL,'post','changemyview','user_ferry4',1760000305.0,0.0,0,0,0,NULL,1760000310.0,1760087378.0,1,0,1760000310.0,1.71921389195056183857e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('ferry3','Ferry 3 runs.',NULL,'post','changemyview','user_ferry3',1760000245.0,0.0,0,0,0,NULL,1760000310.0,1760087378.0,1,0,1760000310.0,1.33880892538829087724e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('ferry2','Ferry 2 runs.',NULL,'post','changemyview','user_ferry2',1760000185.0,0.0,0,0,0,NULL,1760000310.0,1760087378.0,1,0,1760000310.0,2.03601371554713297604e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('warned','Oh, please. That''s another strawman. Did I say that? No.','turn2','other','changemyview','ann',1760000313.0,0.0,0,0,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,1.17123839714946303969e-01,9.95182001980464914225e-01,'[{"start":12,"end":35,"text":"That''s another strawman","weight":0.906,"types":["fallacy_accusation"],"words":[[12,18,0.1219],[19,26,0.3014],[27,35,0.4827]]},{"start":4,"end":10,"text":"please","weight":0.0441,"types":["fallacy_accusation"],"words":[[4,10,0.0441]]}]','[-2,532782943,{"start":32,"end":74,"text":"","weight":0.6059,"types":["imperative"],"words":[[32,35,0.0771],[36,40,0.1158],[41,48,0.0726],[49,54,0.0804],[55,59,0.1497],[60,68,0.0316],[69,70,0.0357],[71,74,0.043]]}]','warn','heating_up','ab74283febe6','useful',1760000978.0);
INSERT INTO "comments" VALUES('turn2','Stop putting words in my mouth. You keep dodging every damn question I ask.','turn1','other','changemyview','bob',1760000312.0,0.0,0,0,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,8.10745424559338734304e-01,NULL,'[{"start":32,"end":74,"text":"You keep dodging every damn question I ask","weight":0.6466999999999999,"types":["condescension"],"words":[[32,35,0.0842],[36,40,0.1034],[41,48,0.1178],[49,54,0.1091],[55,59,0.11],[60,68,0.0351],[69,70,0.0467],[71,74,0.0404]]},{"start":0,"end":30,"text":"Stop putting words in my mouth","weight":0.3533,"types":["condescension"],"words":[[0,4,0.0958],[5,12,0.0445],[13,18,0.054],[19,21,0.0595],[22,24,0.0275],[25,30,0.072]]}]',NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('turn1','That''s complete bullshit and you know it. Where the hell is your evidence?',NULL,'other','changemyview','ann',1760000311.0,0.0,0,0,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,8.87606880558536537328e-01,NULL,'[{"start":0,"end":40,"text":"That''s complete bullshit and you know it","weight":0.9289999999999999,"types":["idiotic_statement","lying"],"words":[[0,6,0.3838],[7,15,0.2166],[16,24,0.2248],[25,28,0.0189],[29,32,0.0385],[33,37,0.0201],[38,40,0.0263]]},{"start":42,"end":74,"text":"Where the hell is your evidence?","weight":0.0708,"types":["idiotic_statement","lying"],"words":[[42,47,0.0075],[48,51,0.0161],[52,56,0.027],[57,59,0.0045],[60,64,0.0061],[65,74,0.0096]]}]',NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('fine','The tide turns at noon.',NULL,'post','changemyview','user_fine',1760000310.0,0.0,0,0,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,4.22892680868869243887e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6','fine',1760000978.0);
INSERT INTO "comments" VALUES('missed','The harbour is closed on Sundays.',NULL,'post','changemyview','user_missed',1760000310.0,0.0,0,1,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,1.97564372699847575973e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('unrelated','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs. (unrelated)',NULL,'post','changemyview','user_unrelated',1760000310.0,0.0,0,1,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,9.9968641139910019433e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":1.0,"types":["idiot_insult"],"words":[[30,39,0.0023],[40,43,0.2649],[44,47,0.155],[48,49,0.2255],[50,58,0.1323],[59,64,0.2201]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('marked','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs. (marked)',NULL,'post','changemyview','user_marked',1760000310.0,0.0,0,0,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,9.99612138790622384298e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":1.0,"types":["idiot_insult"],"words":[[30,39,0.0027],[40,43,0.2617],[44,47,0.167],[48,49,0.2491],[50,58,0.1287],[59,64,0.1908]]}]',NULL,'report','over_threshold','ab74283febe6','attack',1760000978.0);
INSERT INTO "comments" VALUES('dismissed','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs. (dismissed)',NULL,'post','changemyview','user_dismissed',1760000310.0,0.0,0,0,1,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,9.99265178698149458824e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":1.0,"types":["idiot_insult"],"words":[[30,39,0.0012],[40,43,0.244],[44,47,0.1646],[48,49,0.265],[50,58,0.1168],[59,64,0.2084]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('upheld','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs. (upheld)',NULL,'post','changemyview','user_upheld',1760000310.0,0.0,0,1,0,NULL,1760000318.0,1760087378.0,1,0,1760000318.0,9.99325245702205822162e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":1.0,"types":["idiot_insult"],"words":[[30,39,0.0028],[40,43,0.2611],[44,47,0.166],[48,49,0.2534],[50,58,0.131],[59,64,0.1857]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('ferry1','Ferry 1 runs.',NULL,'post','changemyview','user_ferry1',1760000125.0,0.0,0,0,0,NULL,1760000318.0,1760086718.0,1,0,1760000318.0,1.46246401685315072747e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('ferry0','Ferry 0 runs.',NULL,'post','changemyview','user_ferry0',1760000065.0,0.0,0,0,0,NULL,1760000318.0,1760086718.0,1,0,1760000318.0,1.33514744697277114825e-03,NULL,NULL,NULL,'none','under_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('c000018','Sorry, your comment has been removed for breaking Rule 5:

> Its wording.','unrelated','post','changemyview','changemyview-ModTeam',1760000918.0,0.0,1,0,0,NULL,1760000978.0,1760001103.0,1,0,1760000978.0,NULL,NULL,NULL,NULL,'skip','moderator_notice',NULL,NULL,NULL);
INSERT INTO "comments" VALUES('c000017','Sorry, your comment has been removed for breaking Rule 3:

> Its wording.','missed','post','changemyview','changemyview-ModTeam',1760000918.0,0.0,1,0,0,NULL,1760000978.0,1760001103.0,1,0,1760000978.0,NULL,NULL,NULL,NULL,'skip','moderator_notice',NULL,NULL,NULL);
INSERT INTO "comments" VALUES('c000016','Sorry, your comment has been removed for breaking Rule 2:

> Its wording.','upheld','post','changemyview','changemyview-ModTeam',1760000918.0,0.0,1,0,0,NULL,1760000978.0,1760001103.0,1,0,1760000978.0,NULL,NULL,NULL,NULL,'skip','moderator_notice',NULL,NULL,NULL);
INSERT INTO "comments" VALUES('failed','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs.',NULL,'post','changemyview','user_failed',1760000978.0,0.0,0,0,0,NULL,1760000983.0,1760001163.0,1,0,1760000983.0,9.99765943404363310875e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":0.9999,"types":["idiot_insult"],"words":[[30,39,0.0051],[40,43,0.2543],[44,47,0.1779],[48,49,0.222],[50,58,0.1335],[59,64,0.2071]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('dropped','[deleted]',NULL,'post','changemyview',NULL,1760000983.0,0.0,0,0,0,NULL,1760001048.0,1760001168.0,1,0,1760000988.0,9.99765943404363310875e-01,NULL,NULL,NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('held','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs.',NULL,'post','changemyview','user_held',1760001050.0,0.0,0,0,0,NULL,1760001055.0,1760001235.0,1,0,1760001055.0,9.99765943404363310875e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":0.9999,"types":["idiot_insult"],"words":[[30,39,0.0051],[40,43,0.2543],[44,47,0.1779],[48,49,0.222],[50,58,0.1335],[59,64,0.2071]]}]',NULL,'none','submission_budget','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('xtra','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs.',NULL,'post','changemyview','user_xtra',1760001049.0,0.0,0,0,0,NULL,1760001055.0,1760001234.0,1,0,1760001055.0,9.99765943404363310875e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":0.9999,"types":["idiot_insult"],"words":[[30,39,0.0051],[40,43,0.2543],[44,47,0.1779],[48,49,0.222],[50,58,0.1335],[59,64,0.2071]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
INSERT INTO "comments" VALUES('waiting','The bridge was closed in May. Honestly, you are a pathetic idiot. The ferry still runs.',NULL,'post','changemyview','user_waiting',1760001048.0,0.0,0,0,0,NULL,1760001055.0,1760001233.0,1,0,1760001055.0,9.99765943404363310875e-01,NULL,'[{"start":30,"end":64,"text":"Honestly, you are a pathetic idiot","weight":0.9999,"types":["idiot_insult"],"words":[[30,39,0.0051],[40,43,0.2543],[44,47,0.1779],[48,49,0.222],[50,58,0.1335],[59,64,0.2071]]}]',NULL,'report','over_threshold','ab74283febe6',NULL,NULL);
CREATE TABLE corrections (body TEXT PRIMARY KEY, attack INTEGER, at REAL);
INSERT INTO "corrections" VALUES('Go and boil your head.',1,1760000978.0);
INSERT INTO "corrections" VALUES('That was dumb of me.',0,1760000979.0);
CREATE TABLE gaps (subreddit TEXT, since REAL, until REAL);
INSERT INTO "gaps" VALUES('changemyview',1760000000.0,1760000185.0);
CREATE TABLE moderation (
            id TEXT PRIMARY KEY, comment TEXT, at REAL, removes INTEGER, by_person INTEGER,
            rules TEXT
        );
INSERT INTO "moderation" VALUES('ModAction_000000','upheld',1760000918.0,1,1,'');
INSERT INTO "moderation" VALUES('ModAction_000001','missed',1760000918.0,1,1,'');
INSERT INTO "moderation" VALUES('ModAction_000002','unrelated',1760000918.0,1,1,'');
INSERT INTO "moderation" VALUES('ModAction_000003','dismissed',1760000918.0,0,1,'');
INSERT INTO "moderation" VALUES('c000016','upheld',1760000918.0,1,1,'2');
INSERT INTO "moderation" VALUES('c000017','missed',1760000918.0,1,1,'3');
INSERT INTO "moderation" VALUES('c000018','unrelated',1760000918.0,1,1,'5');
CREATE TABLE posts (
            id TEXT PRIMARY KEY, title TEXT, subreddit TEXT, author TEXT,
            controversy REAL, reasonableness REAL, look_again REAL
        );
INSERT INTO "posts" VALUES('post','CMV: Ferries are better than bridges',NULL,NULL,1.65737450122833251953e-01,5.26792645454406738281e-01,1760086405.0);
INSERT INTO "posts" VALUES('other',NULL,NULL,NULL,NULL,NULL,1760086718.0);
CREATE TABLE reports (
            id TEXT PRIMARY KEY, subreddit TEXT, submission TEXT, exchange TEXT, action TEXT,
            reason TEXT, quote TEXT, quoted TEXT, live INTEGER, status TEXT, note TEXT, at REAL,
            attempts INTEGER, retry_at REAL
        );
INSERT INTO "reports" VALUES('trial','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','trial',0,'dry_run',NULL,1760000005.0,0,0.0);
INSERT INTO "reports" VALUES('dismissed','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','dismissed',1,'sent',NULL,1760000318.0,1,1760000328.0);
INSERT INTO "reports" VALUES('marked','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','marked',1,'sent',NULL,1760000318.0,1,1760000328.0);
INSERT INTO "reports" VALUES('unrelated','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','unrelated',1,'sent',NULL,1760000318.0,1,1760000328.0);
INSERT INTO "reports" VALUES('upheld','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','upheld',1,'sent',NULL,1760000318.0,1,1760000328.0);
INSERT INTO "reports" VALUES('warned','changemyview','other','df6650f1ae367a51','warn','"You keep dodging every damn question I ask" - exchange heating up, no one accused (giving orders)','You keep dodging every damn question I ask','turn2',1,'sent',NULL,1760000318.0,1,1760000328.0);
INSERT INTO "reports" VALUES('failed','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','failed',1,'failed','NOT_ALLOWED',1760000983.0,1,1760000993.0);
INSERT INTO "reports" VALUES('dropped','changemyview','post',NULL,'report',NULL,NULL,'dropped',1,'dropped','deleted',1760000988.0,1,1760000998.0);
INSERT INTO "reports" VALUES('xtra','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','xtra',1,'waiting',NULL,1760001055.0,0,0.0);
INSERT INTO "reports" VALUES('held','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','held',1,'held','submission_budget',1760001055.0,0,0.0);
INSERT INTO "reports" VALUES('waiting','changemyview','post',NULL,'report','"Honestly, you are a pathetic idiot" - possible personal attack (name-calling)','Honestly, you are a pathetic idiot','waiting',1,'waiting',NULL,1760001055.0,1,1760001065.0);
CREATE TABLE subreddits (
            name TEXT PRIMARY KEY, live INTEGER, first_start REAL, polled REAL, following INTEGER,
            log_read REAL, weights TEXT
        );
INSERT INTO "subreddits" VALUES('changemyview',1,1760000000.0,1760001055.0,1,1760000918.0,'ab74283febe6');
CREATE TABLE thresholds (
            subreddit TEXT, key TEXT, value REAL, model TEXT, PRIMARY KEY (subreddit, key, value)
        );
INSERT INTO "thresholds" VALUES('changemyview','attack_threshold',0.9,'ab74283febe6');
INSERT INTO "thresholds" VALUES('changemyview','warning_threshold',0.5,'ab74283febe6');
CREATE UNIQUE INDEX "idx__sqlite_migrations_migration_set_name"
    ON "_sqlite_migrations" ("migration_set", "name");
CREATE INDEX comments_due ON comments (created, id) WHERE due;
CREATE INDEX comments_listed ON comments (subreddit, created) WHERE listed;
CREATE INDEX comments_to_check ON comments (look_again) WHERE look_again IS NOT NULL;
CREATE INDEX comments_notices ON comments (id) WHERE notice AND body IS NOT NULL;
CREATE INDEX reports_recent ON reports (subreddit, at) WHERE status != 'held';
CREATE INDEX reports_waiting ON reports (subreddit) WHERE status = 'waiting';
CREATE INDEX reports_exchange ON reports (exchange);
CREATE INDEX reports_quoted ON reports (quoted);
COMMIT;
