use super::*;
use crate::redact::{copies, strings};

/// The text with `‹` and `›` around what is found in it.
fn marked(text: &str) -> String {
    let found = find(text, &Names::default()).into_iter();
    let places = copies::merged(found.map(|found| (found.place, 0)).collect());
    let places = places.into_iter().map(|(place, _)| place);
    strings::splice(text, places, |secret| Some(format!("‹{secret}›"))).unwrap_or(text.into())
}

/// Each line is a case, in which `⏎` is a line break and `FAKE` a generated value.
#[track_caller]
fn assert_marks(cases: &str) {
    let cases = cases.lines().map(|case| {
        let case = case.trim().replace('⏎', "\n");
        case.replace("FAKE", "Zx81kQp0Lm27Vb93Ty45")
    });
    let wrong: Vec<_> = cases
        .map(|case| (marked(&case.replace(['‹', '›'], "")), case))
        .filter(|(found, case)| found != case)
        .collect();
    assert!(wrong.is_empty(), "found, and expected: {wrong:#?}");
}

#[test]
fn every_pattern_compiles() {
    for (row, (_, form)) in FORMS.iter().enumerate() {
        let has_pattern = !matches!(form, Token(_) | PrivateKey | UserPart);
        assert_eq!(pattern(row).captures_len() > 1, has_pattern, "row {row}");
    }
}

#[test]
fn tokens_are_told_from_their_look_alikes() {
    assert_marks(
        "a ‹ghp_FAKEFAKE›. ‹hf_FAKEFAKE› ‹abcdefghijklmn.atlasv1.FAKEFAKE› ‹abc8Q~FAKEFAKE›
        ‹-----BEGIN EC PRIVATE KEY-----⏎  FAKE⏎  -----END EC PRIVATE KEY-----›
        -----BEGIN CERTIFICATE-----⏎AAAA⏎-----END CERTIFICATE-----
        npm_config_registry_for_all_of_the_packages ghp_short ASIA_PACIFIC_REGIONS Bearer $TOKEN",
    );
}

#[test]
fn a_secrets_name_gives_its_value_away() {
    assert_marks(
        r#"export TOKEN=‹a1› B=2⏎  - password: ‹b 2› # note⏎secret = '‹f6›'
        x {"api_key": "‹c\"3›", "pass": ‹1234›}
        DB_PASS=‹a,b&c›; TOKEN=‹t›&&run
        'password' => '‹x y›', token := "‹z›"
        define('DB_PASSWORD', '‹x›');
        ENV API_TOKEN ‹abc›
        //registry.example.test/:_authToken=‹abc›⏎_auth=‹dXNlcjpwYXNz›
        TOKEN=$(cat f) PASS=$pass SECRET=${X} TOKEN={{ x }} PASS=%PASS% TOKEN= run
        password: "<your password>"⏎PWD=/srv/app
        arn:aws:secretsmanager:eu-west-1:1:secret:name
        Rotate the password: often⏎secret_arn=g⏎if token == 1"#,
    );
}

#[test]
fn connection_strings() {
    assert_marks(
        r#"Host=db;Username=app;Pwd=‹r4 T,z›
        Driver={ODBC Driver 18};UID=app;PWD={‹a;b}}c›};Encrypt=yes
        Password=‹two words›;User ID=app
        Server=db;Password="‹a;b›";Encrypt=True
        AccountName=ex;AccountKey=‹FAKE+/==›;EndpointSuffix=core.windows.net
        Endpoint=sb://ex/;SharedAccessKeyName=send;SharedAccessKey=‹FAKE=›
        cache:6380,password=‹FAKE=›,ssl=True
        jdbc:postgresql://db/app?user=app&password=‹x1›&ssl=true
        jdbc:sqlserver://db:1433;user=app@srv;password=‹x1›;
        host=db user=app password='‹a b›' sslmode=require
        DSN=app:‹p@ss/w›@tcp(db:3306)/app
        app:‹Xy12z›@account/db
        jdbc:oracle:thin:scott/‹tiger›@//db:1521/app
        sqlplus -s scott/‹tiger›@db
        mongodb+srv://app:‹p@ss›@a.example.test,b.example.test/app
        redis://:‹x1›@cache:6379 amqps://app:‹a/b+c›@mq/vhost
        Server=db;Password=${password};Encrypt=True
        postgres://app:${password}@db/app postgres://app:$PASS@db/app"#,
    );
}

#[test]
fn urls_and_headers() {
    assert_marks(
        r#"https://u:‹d4›@h/?token=‹e5›&x=1
        https://‹FAKE›@git.example.test/a.git https://‹FAKE›:x-oauth-basic@git.example.test
        https://ex.test/out?sv=2022-11-02&sig=‹Ab3%2BcD5eF7g%3D›&sp=rw
        https://ex.test/api/run?code=‹FAKE==›
        https://ex.test/o?X-Amz-Expires=60&X-Amz-Signature=‹0123456789abcdef0123›
        https://hooks.slack.com/services/‹T000/B000/FAKE›
        curl -H "Authorization: ‹Basic dTpw0A==›" -H 'X-Api-Key: ‹abc›' https://ex.test
        Authorization: Token ‹abcdefgh›
        proxy_set_header Authorization "Bearer ‹abc123›";
        Authorization: ‹Custom FAKE›
        Authorization: Bearer ${TOKEN}⏎Authorization: Bearer $TOKEN⏎authorization token required for this
        https://ex.test/?code=200&key=reports/latest.csv https://ex.test:8443/@scope/a@1
        ssh://git@ex.test/a.git abfss://landing-zone-data@acct.dfs.core.windows.net
        user:ann@example.test serviceAccount:run@p.iam.gserviceaccount.com nginx:1.25@sha256:0123"#,
    );
}

#[test]
fn command_lines() {
    assert_marks(
        r#"agent --password ‹x1› --api-key "‹a b›" --token=‹t› --port 80
        agent \⏎  --client-secret ‹x1›
        curl -fsS \⏎ -u app:‹x1› https://ex.test; curl --user 'app:‹a b›' https://ex.test
        mysql -u root -p‹x1› app && mkdir -p /srv
        docker login -u app -p ‹x1› ex.test; docker run -p 80:80 web
        sshpass -p '‹x1›' ssh -p 22 host
        sqlcmd -U sa -P ‹x1›; redis-cli -a ‹x2› ping
        openssl pkcs12 -passout pass:‹x1›
        net user admin ‹x1!› /add⏎net user admin /active:yes
        echo 'root:‹a b›' | sudo chpasswd
        chpasswd:⏎  list: |⏎    ‹root:x1›⏎  expire: false
        echo "‹x1›" | passwd --stdin root
        $p = ConvertTo-SecureString "‹x1›" -AsPlainText -Force
        '‹x1›' | ConvertTo-SecureString -AsPlainText
        htpasswd -bc /etc/users app ‹x1›
        aws configure set aws_secret_access_key ‹x1›
        play --private-key id.pem; mysql -u root -p app; docker run --name mysql -p3306:3306 mysql
        psql --no-password app; agent --token-file /t --password "$1" --token --verbose
        gcloud secrets versions access latest --secret db-password
        aws ecr get-login-password --region eu-west-1 | docker login --password-stdin ex.test
        ConvertTo-SecureString $plain -AsPlainText; curl -u "$USER:$PASS" https://ex.test"#,
    );
}

#[test]
fn xml_and_sql() {
    assert_marks(
        r#"<server><username>app</username><password>‹a &amp; b›</password></server>
        <AdministratorPassword>⏎ <Value>‹x1›</Value><PlainText>true</PlainText>
        <wsse:Password Type="text"><![CDATA[‹a<b›]]></wsse:Password>
        <user name="app" password="‹x1›"/><add key="ApiKey" value="‹x2›"/>
        <property><name>db.password</name>⏎<value>‹x1›</value></property>
        <entry key="token">‹x1›</entry><password>${env.PASSWORD}</password><secretName>a</secretName>
        CREATE USER 'app'@'%' IDENTIFIED BY '‹it''s›';
        ALTER USER app IDENTIFIED WITH caching_sha2_password BY "‹x1›";
        CREATE USER app IDENTIFIED BY ‹tiger›;
        CREATE ROLE app WITH LOGIN PASSWORD '‹x1›';
        CREATE LOGIN app WITH PASSWORD = N'‹x1›';
        SET PASSWORD FOR app = PASSWORD('‹x1›');
        Each host is identified by its name. get_secret('db')"#,
    );
}
