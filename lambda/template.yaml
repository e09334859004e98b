AWSTemplateFormatVersion: "2010-09-09"
Description: >-
  Outsize for one existing DynamoDB table: a bucket, an optional parts table, the application's policy, and the
  scheduled clean-up with its alarms.

Parameters:
  TableName:
    Description: Your table, in this account and Region. The stack does not create or change it.
    Type: String
    AllowedPattern: "[A-Za-z0-9_.-]{3,255}"
  CodeBucket:
    Description: The bucket, in this Region, to which you uploaded outsize-cleanup.jar.
    Type: String
    MinLength: 3
  CodeKey:
    Description: The jar's key in that bucket. Use a new key for each release, or an update keeps the old code.
    Type: String
    MinLength: 1
  CreatePartsTable:
    Description: Whether to create a parts table. A table with no string or binary sort key needs one to split values.
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  KmsKeyArn:
    Description: Your table's customer-managed key, if it has one. It then encrypts the bucket and parts table too.
    Type: String
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:kms:[a-z0-9-]+:[0-9]{12}:key/[A-Za-z0-9-]+)?"
  Schedule:
    Description: When the clean-up runs. It must be at least daily, or the alarm for a missing run goes off.
    Type: String
    Default: cron(15 3 * * ? *)
    AllowedPattern: '(cron|rate)\(.+\)'
  Shards:
    Description: How many invocations share each run.
    Type: String
    Default: "1"
    AllowedValues: ["1", "2", "4"]
  MaxUnitsPerSecond:
    Description: The read and write units that each shard may use, together. Empty means no limit.
    Type: String
    Default: "200"
    AllowedPattern: "([1-9][0-9]{0,8})?"
  RetentionDays:
    Description: How long unused parts stay. Empty means the table's default, and the job refuses less than that.
    Type: String
    Default: ""
    AllowedPattern: "([1-9][0-9]{0,4})?"
  DryRun:
    Description: Whether the clean-up only reports what it would do.
    Type: String
    Default: "false"
    AllowedValues: ["true", "false"]
  AlarmTopicArn:
    Description: The SNS topic that the alarms notify. Without one, they show only in CloudWatch.
    Type: String
    Default: ""
    AllowedPattern: "(arn:[a-z-]+:sns:[a-z0-9-]+:[0-9]{12}:[A-Za-z0-9_-]+)?"

Conditions:
  HasPartsTable: !Equals [!Ref CreatePartsTable, "true"]
  HasKey: !Not [!Equals [!Ref KmsKeyArn, ""]]
  HasTopic: !Not [!Equals [!Ref AlarmTopicArn, ""]]
  HasTwoShards: !Equals [!Ref Shards, "2"]
  HasFourShards: !Equals [!Ref Shards, "4"]

Resources:
  # The bucket and the parts table hold your items' values, so they outlive the stack.
  Bucket:
    Type: AWS::S3::Bucket
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BucketEncryption:
        ServerSideEncryptionConfiguration:
          - !If
            - HasKey
            - ServerSideEncryptionByDefault: {SSEAlgorithm: "aws:kms", KMSMasterKeyID: !Ref KmsKeyArn}
              BucketKeyEnabled: true
            - ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}
      OwnershipControls:
        Rules:
          - ObjectOwnership: BucketOwnerEnforced
      PublicAccessBlockConfiguration:
        BlockPublicAcls: true
        BlockPublicPolicy: true
        IgnorePublicAcls: true
        RestrictPublicBuckets: true

  BucketPolicy:
    Type: AWS::S3::BucketPolicy
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Bucket: !Ref Bucket
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: TlsOnly
            Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Bucket.Arn, !Sub "${Bucket.Arn}/*"]
            Condition:
              Bool: {"aws:SecureTransport": "false"}

  PartsTable:
    Type: AWS::DynamoDB::Table
    Condition: HasPartsTable
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      BillingMode: PAY_PER_REQUEST
      DeletionProtectionEnabled: true
      SSESpecification: !If
        - HasKey
        - {SSEEnabled: true, SSEType: KMS, KMSMasterKeyId: !Ref KmsKeyArn}
        - !Ref AWS::NoValue
      AttributeDefinitions:
        - {AttributeName: pk, AttributeType: S}
        - {AttributeName: sk, AttributeType: S}
        - {AttributeName: "outsize:row", AttributeType: S}
      KeySchema:
        - {AttributeName: pk, KeyType: HASH}
        - {AttributeName: sk, KeyType: RANGE}
      # The clean-up lists parts from this index, and so does not pay to read their data.
      GlobalSecondaryIndexes:
        - IndexName: outsize-parts
          KeySchema:
            - {AttributeName: pk, KeyType: HASH}
            - {AttributeName: "outsize:row", KeyType: RANGE}
          Projection:
            ProjectionType: INCLUDE
            NonKeyAttributes: ["outsize:link", "outsize:size", "outsize:marked"]

  ApplicationPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Reads and writes a table through Outsize. It cannot delete an object.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: Table
            Effect: Allow
            Action:
              - dynamodb:DescribeTable
              - dynamodb:GetItem
              - dynamodb:PutItem
              - dynamodb:UpdateItem
              - dynamodb:DeleteItem
              - dynamodb:ConditionCheckItem
              - dynamodb:Query
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
          - Sid: PartRows
            Effect: Allow
            Action: [dynamodb:BatchGetItem, dynamodb:BatchWriteItem]
            Resource: !If
              - HasPartsTable
              - - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
                - !GetAtt PartsTable.Arn
              - - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
          - Sid: Objects
            Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:GetObjectTagging, s3:PutObjectTagging]
            Resource: !Sub ${Bucket.Arn}/outsize/${TableName}/*
          - Sid: Bucket
            Effect: Allow
            Action: [s3:ListBucket]
            Resource: !GetAtt Bucket.Arn

  KeyPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasKey
    Properties:
      Description: Uses the key of a table and its parts, through DynamoDB and S3 only.
      Roles: [!Ref CleanupRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: Key
            Effect: Allow
            Action: [kms:Decrypt, kms:GenerateDataKey]
            Resource: !Ref KmsKeyArn
            Condition:
              StringLike:
                kms:ViaService: ["dynamodb.*.amazonaws.com", "s3.*.amazonaws.com"]

  CleanupLogs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: 90

  CleanupRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Principal: {Service: lambda.amazonaws.com}
            Action: sts:AssumeRole
      Policies:
        - PolicyName: logs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: [logs:CreateLogStream, logs:PutLogEvents]
                Resource: !GetAtt CleanupLogs.Arn

  CleanupPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Removes the parts that no item of a table points at.
      Roles: [!Ref CleanupRole]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Sid: RecoveryWindow
            Effect: Allow
            Action: [dynamodb:DescribeContinuousBackups]
            Resource: !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
          # IAM cannot limit these two to one table.
          - Sid: Backups
            Effect: Allow
            Action: [dynamodb:ListBackups, backup:ListRecoveryPointsByResource]
            Resource: "*"
          - Sid: Tables
            Effect: Allow
            Action:
              - dynamodb:DescribeTable
              - dynamodb:Scan
              - dynamodb:Query
              - dynamodb:GetItem
              - dynamodb:BatchGetItem
              - dynamodb:PutItem
              - dynamodb:DeleteItem
              - dynamodb:BatchWriteItem
            Resource: !If
              - HasPartsTable
              - - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
                - !GetAtt PartsTable.Arn
              - - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}
          - Sid: Indexes
            Effect: Allow
            Action: [dynamodb:Scan, dynamodb:Query]
            Resource: !If
              - HasPartsTable
              - - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/outsize-parts
                - !Sub ${PartsTable.Arn}/index/outsize-parts
              - - !Sub arn:${AWS::Partition}:dynamodb:${AWS::Region}:${AWS::AccountId}:table/${TableName}/index/outsize-parts
          - Sid: Objects
            Effect: Allow
            Action:
              - s3:GetObject
              - s3:GetObjectVersion
              - s3:PutObject
              - s3:DeleteObject
              - s3:DeleteObjectVersion
              - s3:AbortMultipartUpload
            Resource: !Sub ${Bucket.Arn}/outsize/${TableName}/*
          - Sid: Bucket
            Effect: Allow
            Action: [s3:ListBucket, s3:ListBucketVersions, s3:ListBucketMultipartUploads]
            Resource: !GetAtt Bucket.Arn

  CleanupFunction:
    Type: AWS::Lambda::Function
    DependsOn: CleanupPolicy
    Properties:
      Description: Removes the parts that no item of a table points at.
      Code: {S3Bucket: !Ref CodeBucket, S3Key: !Ref CodeKey}
      Handler: dev.outsize.lambda.CleanupHandler
      Runtime: java21
      MemorySize: 1024
      Timeout: 900
      Role: !GetAtt CleanupRole.Arn
      LoggingConfig: {LogGroup: !Ref CleanupLogs}
      Environment:
        Variables:
          OUTSIZE_TABLE: !Ref TableName
          OUTSIZE_BUCKET: !Ref Bucket
          OUTSIZE_EXPECTED_BUCKET_OWNER: !Ref AWS::AccountId
          OUTSIZE_PARTS_TABLE: !If [HasPartsTable, !Ref PartsTable, ""]
          OUTSIZE_MAX_UNITS_PER_SECOND: !Ref MaxUnitsPerSecond
          OUTSIZE_RETENTION_DAYS: !Ref RetentionDays
          OUTSIZE_DRY_RUN: !Ref DryRun

  # A retry could pay for a whole new pass, only to meet the same fault. The next scheduled run takes its place.
  CleanupRetries:
    Type: AWS::Lambda::EventInvokeConfig
    Properties:
      FunctionName: !Ref CleanupFunction
      Qualifier: $LATEST
      MaximumRetryAttempts: 0

  CleanupSchedule:
    Type: AWS::Events::Rule
    Properties:
      ScheduleExpression: !Ref Schedule
      State: ENABLED
      Targets: !If
        - HasFourShards
        - - {Id: shard-0, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "0/4"}'}
          - {Id: shard-1, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "1/4"}'}
          - {Id: shard-2, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "2/4"}'}
          - {Id: shard-3, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "3/4"}'}
        - !If
          - HasTwoShards
          - - {Id: shard-0, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "0/2"}'}
            - {Id: shard-1, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "1/2"}'}
          - - {Id: shard-0, Arn: !GetAtt CleanupFunction.Arn, Input: '{"shard": "0/1"}'}

  CleanupSchedulePermission:
    Type: AWS::Lambda::Permission
    Properties:
      FunctionName: !Ref CleanupFunction
      Action: lambda:InvokeFunction
      Principal: events.amazonaws.com
      SourceArn: !GetAtt CleanupSchedule.Arn

  # Between runs there is no data, so the alarm keeps its state until the next run.
  FailedRunAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: !Sub The clean-up of table ${TableName} failed. The log group ${CleanupLogs} has the reason.
      Namespace: AWS/Lambda
      MetricName: Errors
      Dimensions: [{Name: FunctionName, Value: !Ref CleanupFunction}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 1
      ComparisonOperator: GreaterThanThreshold
      Threshold: 0
      TreatMissingData: ignore
      AlarmActions: !If [HasTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

  MissingRunAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: !Sub The clean-up of table ${TableName} has not run for over a day. Check its schedule.
      Namespace: AWS/Lambda
      MetricName: Invocations
      Dimensions: [{Name: FunctionName, Value: !Ref CleanupFunction}]
      Statistic: Sum
      Period: 3600
      EvaluationPeriods: 26
      ComparisonOperator: LessThanThreshold
      Threshold: 1
      TreatMissingData: breaching
      AlarmActions: !If [HasTopic, [!Ref AlarmTopicArn], !Ref AWS::NoValue]

Outputs:
  BucketName:
    Description: The bucket for your clients' S3ObjectStore, with the default key prefix.
    Value: !Ref Bucket
  PartsTableName:
    Condition: HasPartsTable
    Description: The name for your clients' partsTable setting.
    Value: !Ref PartsTable
  ApplicationPolicyArn:
    Description: Attach this to the roles that read and write the table.
    Value: !Ref ApplicationPolicy
  KeyPolicyArn:
    Condition: HasKey
    Description: Attach this to the same roles.
    Value: !Ref KeyPolicy
  CleanupFunctionName:
    Description: The function that runs the clean-up.
    Value: !Ref CleanupFunction
