package dev.outsize.examples.spring;

import org.springframework.boot.autoconfigure.SpringBootApplication;

/** The starter and {@code outsize.bucket} are the whole change. Spring Cloud AWS builds its {@code DynamoDbTemplate} on Outsize. */
@SpringBootApplication(proxyBeanMethods = false)
public class ShopApplication {}
