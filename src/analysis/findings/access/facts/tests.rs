use super::{Powers, aws, azure, google, store};

#[test]
fn managed_policies_are_found_by_any_path_and_partition() {
    let first = |arn| aws::managed_policy(arn).unwrap().at("Statement").elements()[0].clone();
    assert_eq!(
        first("arn:aws:iam::aws:policy/AdministratorAccess").text_at("Action"),
        "*"
    );
    let logs = first("arn:aws-cn:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole");
    assert_eq!(
        logs.at("Action").elements()[0].as_str(),
        Some("logs:CreateLogGroup")
    );
    let execute = first("arn:aws-us-gov:iam::aws:policy/AWSLambdaExecute");
    assert_eq!(execute.text_at("Resource"), "arn:aws-us-gov:logs:*:*:*");
}

#[test]
fn unknown_names_are_not_found() {
    assert!(aws::managed_policy("arn:aws:iam::123456789012:policy/AdministratorAccess").is_none());
    assert!(aws::managed_policy("arn:aws:iam::aws:policy/NotYetWritten").is_none());
    assert!(aws::action("s3:NotYetWritten").is_none());
    assert!(aws::actions("").is_empty());
    assert!(google::role("projects/p/roles/editor").is_none());
    assert!(azure::role("Our Owner").is_none());
    assert!(store::get("").is_none() && store::get("~").is_none());
}

#[test]
fn aws_actions_are_known_by_what_they_allow() {
    let is_powerful = |name: &str| aws::powerful().iter().any(|it| it.name == name);
    assert!(
        [
            "s3:GetObject",
            "s3:PutBucketPolicy",
            "secretsmanager:GetSecretValue"
        ]
        .into_iter()
        .all(is_powerful)
    );
    assert!(
        ![
            "ec2:DescribeInstances",
            "ec2:CreateTags",
            "ecr:GetAuthorizationToken"
        ]
        .into_iter()
        .any(is_powerful)
    );
    assert!(aws::action("S3:getobject").unwrap().takes_resource);
    assert!(!aws::action("s3:ListAllMyBuckets").unwrap().takes_resource);
}

#[test]
fn passing_a_role_escalates_only_with_something_to_run_it() {
    let ways = aws::escalations();
    assert!(ways.contains(&vec!["iam:AttachUserPolicy"]));
    assert!(ways.contains(&vec!["ec2:RunInstances", "iam:PassRole"]));
    assert!(!ways.contains(&vec!["iam:PassRole"]));
    for name in ways.iter().flatten() {
        assert!(aws::action(name).is_some(), "{name}");
    }
}

#[test]
fn google_roles_compare_by_their_permissions() {
    let role = |name: &str| google::role(&format!("roles/{name}")).unwrap();
    assert!(role("owner").covers(role("editor")) && role("editor").covers(role("viewer")));
    assert!(!role("viewer").covers(role("editor")));
    assert!(role("storage.admin").covers(role("storage.objectViewer")));
    assert!(!role("storage.objectCreator").covers(role("storage.objectViewer")));
    let reader = role("storage.objectViewer");
    assert!(
        reader
            .permissions()
            .any(|name| name == "storage.objects.get")
    );
    assert!(reader.grants("storage.objects.get") && !reader.grants("storage.objects.delete"));
}

#[test]
fn google_roles_and_permissions_have_powers() {
    let powers = |name: &str| google::role(&format!("roles/{name}")).unwrap().powers;
    for name in ["owner", "editor", "resourcemanager.projectIamAdmin"] {
        assert!(powers(name).contains(Powers::ADMINISTERS), "{name}");
    }
    assert_eq!(powers("iam.serviceAccountTokenCreator"), Powers::ESCALATES);
    assert_eq!(
        powers("secretmanager.secretAccessor"),
        Powers::READS_SECRETS
    );
    assert_eq!(powers("logging.logWriter"), Powers::NONE);
    assert!(!powers("viewer").intersects(Powers::ESCALATES | Powers::MANAGES_PERMISSIONS));
    assert_eq!(
        google::powers("iam.serviceAccounts.actAs"),
        Powers::ESCALATES
    );
    assert_eq!(
        google::powers("future.things.setIamPolicy"),
        Powers::MANAGES_PERMISSIONS
    );
}

#[test]
fn azure_roles_and_patterns_have_powers() {
    let id = "/subscriptions/0/providers/Microsoft.Authorization/roleDefinitions/8E3AF657-a8ff-443c-a75c-2fe8c4bcb635";
    assert_eq!(azure::role(id).unwrap().name, "Owner");
    let powers = |name| {
        azure::role(name)
            .unwrap()
            .permissions
            .iter()
            .map(azure::Permissions::powers)
            .collect::<Powers>()
    };
    assert!(powers("contributor").contains(Powers::ADMINISTERS));
    assert_eq!(
        powers("User Access Administrator"),
        Powers::ESCALATES | Powers::MANAGES_PERMISSIONS
    );
    assert_eq!(
        powers("Key Vault Data Access Administrator"),
        Powers::MANAGES_PERMISSIONS
    );
    assert_eq!(powers("Key Vault Secrets User"), Powers::READS_SECRETS);
    assert_eq!(powers("Storage Blob Data Reader"), Powers::READS_DATA);
    assert_eq!(
        powers("Azure Service Bus Data Receiver"),
        Powers::READS_DATA
    );
    assert!(
        powers("Azure Kubernetes Service RBAC Cluster Admin").contains(Powers::MANAGES_PERMISSIONS)
    );
    assert_eq!(powers("Reader") | powers("Key Vault Reader"), Powers::NONE);
}

#[test]
fn azure_not_actions_take_powers_away() {
    let block = azure::Permissions {
        actions: vec!["Microsoft.Authorization/*".into()],
        not_actions: vec!["*/Write".into(), "*/action".into()],
        ..Default::default()
    };
    assert_eq!(block.powers(), Powers::MANAGES_PERMISSIONS);
}

#[test]
fn every_policy_and_role_decodes() {
    let policy = |name| aws::managed_policy(&format!("arn:aws:iam::aws:policy/{name}")).unwrap();
    assert!(store::names("aws policy ").all(|name| !policy(name).at("Statement").is_null()));
    assert!(
        store::names("google role ")
            .all(|name| google::role(name).unwrap().permissions().count() > 0)
    );
    assert!(store::names("azure id ").all(|id| azure::role(id).is_some()));
}
